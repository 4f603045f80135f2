package io.duckula.common.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;

/** Reads small text files in UTF-8, UTF-16 or UTF-32, with or without a byte order mark, and with any line ends. */
public final class TextFiles {
    /** The largest file that is read. */
    public static final int MAX_BYTES = 2 << 20;

    private static final int SAMPLE_BYTES = 256;

    private TextFiles() {}

    /**
     * The file's text, with {@code \n} for every line end.
     *
     * @throws InvalidInputException if it cannot be read, is too large or is not Unicode text
     */
    public static String read(Path file) {
        return decode(bytes(file, MAX_BYTES), file.toString(), true);
    }

    /** As {@link #read(Path)}, for a stream that stays open; errors call it by the given name. */
    public static String read(InputStream input, String name) {
        try {
            return decode(bytes(input, name, MAX_BYTES), name, true);
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    /** As {@link #read(Path)}, but bytes of another encoding become U+FFFD, for files that have them in comments. */
    public static String readLeniently(Path file) {
        return decode(bytes(file, MAX_BYTES), file.toString(), false);
    }

    /**
     * The bytes of a file that declares its own encoding, as an SQL script does. UTF-16 and UTF-32, which it could not
     * declare, are turned into UTF-8; PowerShell saves a command's output so.
     *
     * @throws InvalidInputException if it cannot be read, or has more than {@code limit} bytes
     */
    public static byte[] readBytes(Path file, int limit) {
        byte[] bytes = bytes(file, limit);
        Charset charset = charsetOf(bytes);
        return charset.equals(UTF_8) ? bytes : new String(bytes, charset).getBytes(UTF_8);
    }

    private static byte[] bytes(Path file, int limit) {
        try (InputStream input = Files.newInputStream(file)) {
            return bytes(input, file.toString(), limit);
        } catch (IOException e) {
            throw unreadable(file.toString(), e);
        }
    }

    private static byte[] bytes(InputStream input, String name, int limit) throws IOException {
        byte[] bytes = input.readNBytes(limit + 1);
        if (bytes.length > limit) {
            throw new InvalidInputException(
                    name + " is larger than " + (limit >> 20) + " MiB.",
                    "Check that it is the right file, or split it.");
        }
        return bytes;
    }

    private static InvalidInputException unreadable(String name, IOException failure) {
        String reason = failure instanceof NoSuchFileException
                ? "there is no such file"
                : failure instanceof AccessDeniedException ? "permission denied" : failure.getMessage();
        return new InvalidInputException(
                "Cannot read " + name + ": " + reason + ".", "Check the path and its permissions.", failure);
    }

    private static String decode(byte[] bytes, String name, boolean strict) {
        Charset charset = charsetOf(bytes);
        CharBuffer decoded = CharBuffer.allocate(bytes.length);
        if (strict
                && charset.newDecoder()
                        .decode(ByteBuffer.wrap(bytes), decoded, true)
                        .isError()) {
            long line = decoded.flip().chars().filter(c -> c == '\n').count() + 1;
            throw new InvalidInputException(
                    name + ":" + line + ": The text is not " + charset + "; it may be GBK or Windows-1252.",
                    "Save the file as UTF-8.");
        }
        String text = new String(bytes, charset);
        return text.substring(text.startsWith("\ufeff") ? 1 : 0)
                .replace("\r\n", "\n")
                .replace('\r', '\n');
    }

    /** Without a mark, the zero bytes of ASCII characters give the wide encodings away. */
    private static Charset charsetOf(byte[] bytes) {
        String start = HexFormat.of().formatHex(bytes, 0, Math.min(4, bytes.length));
        if (start.matches("0000....")) {
            return Charset.forName("UTF-32BE");
        }
        if (start.matches("(fffe|..00)0000")) {
            return Charset.forName("UTF-32LE");
        }
        int[] zeros = new int[2];
        for (int i = 0; i < Math.min(SAMPLE_BYTES, bytes.length); i++) {
            zeros[i % 2] += bytes[i] == 0 ? 1 : 0;
        }
        if (start.startsWith("feff") || (zeros[0] > zeros[1] && !start.startsWith("fffe"))) {
            return StandardCharsets.UTF_16BE;
        }
        return start.startsWith("fffe") || zeros[1] > 0 ? StandardCharsets.UTF_16LE : UTF_8;
    }
}
