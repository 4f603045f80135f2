package io.duckula.common.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads small text files in UTF-8, or in UTF-16 if they start with its byte order mark. */
public final class TextFiles {
    /** The largest file that is read. */
    public static final int MAX_BYTES = 2 << 20;

    private TextFiles() {}

    /**
     * The file's text, with {@code \n} for every line end.
     *
     * @throws InvalidInputException if it cannot be read, is too large or is in another encoding
     */
    public static String read(Path file) {
        return withLineFeeds(decode(readBytes(file, MAX_BYTES), UTF_8, file.toString()));
    }

    /** As {@link #read(Path)}, for a stream that stays open; errors call it by the given name. */
    public static String read(InputStream input, String name) {
        try {
            return withLineFeeds(decode(readBytes(input, name, MAX_BYTES), UTF_8, name));
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    /**
     * The file's bytes without a byte order mark, for formats that allow other encodings in places. UTF-16 is converted
     * to UTF-8, because PowerShell saves a command's output in it.
     *
     * @throws InvalidInputException if it cannot be read, has more than {@code limit} bytes, or has a NUL character
     */
    public static byte[] readBytes(Path file, int limit) {
        try (InputStream input = Files.newInputStream(file)) {
            return readBytes(input, file.toString(), limit);
        } catch (IOException e) {
            throw unreadable(file.toString(), e);
        }
    }

    private static byte[] readBytes(InputStream input, String name, int limit) throws IOException {
        BOMInputStream content = BOMInputStream.builder()
                .setInputStream(input)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        ByteOrderMark mark = content.getBOM();
        byte[] bytes = content.readNBytes(limit + 1);
        if (bytes.length + (mark == null ? 0 : mark.length()) > limit) {
            throw new InvalidInputException(
                    name + " is larger than " + (limit >> 20) + " MiB.",
                    "Check that it is the right file, or split it.");
        }
        if (mark != null && !mark.equals(ByteOrderMark.UTF_8)) {
            bytes = decode(bytes, Charset.forName(mark.getCharsetName()), name).getBytes(UTF_8);
        }
        long line = 1;
        for (byte each : bytes) {
            if (each == 0) {
                throw misencoded(
                        name, line, "has a NUL character; it may be UTF-32, or UTF-16 without a byte order mark");
            }
            line += each == '\n' ? 1 : 0;
        }
        return bytes;
    }

    private static String decode(byte[] bytes, Charset charset, String name) {
        CharBuffer text = CharBuffer.allocate(bytes.length);
        if (charset.newDecoder().decode(ByteBuffer.wrap(bytes), text, true).isError()) {
            long line = text.flip().chars().filter(c -> c == '\n').count() + 1;
            throw misencoded(name, line, "is not " + charset + "; it may be GBK or Windows-1252");
        }
        return text.flip().toString();
    }

    private static String withLineFeeds(String text) {
        return text.replace("\r\n", "\n").replace('\r', '\n');
    }

    private static InvalidInputException misencoded(String name, long line, String problem) {
        return new InvalidInputException(name + ":" + line + ": The text " + problem + ".", "Save the file as UTF-8.");
    }

    private static InvalidInputException unreadable(String name, IOException failure) {
        String reason = failure instanceof NoSuchFileException
                ? "there is no such file"
                : failure instanceof AccessDeniedException ? "permission denied" : failure.getMessage();
        return new InvalidInputException(
                "Cannot read " + name + ": " + reason + ".", "Check the path and its permissions.", failure);
    }
}
