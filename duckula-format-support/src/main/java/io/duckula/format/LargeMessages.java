package io.duckula.format;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Change;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Deals with messages so large that the heap cannot hold them twice beside their rows. */
final class LargeMessages {
    static final long BYTES = Runtime.getRuntime().maxMemory() / 8;

    /** A channel takes native memory of the size of each read or write, and keeps it. */
    private static final int PIECE_BYTES = 1 << 20;

    private LargeMessages() {}

    /** Empties a buffer into an array of its exact size, by way of a temporary file, so that the two never exist together. */
    static byte[] take(ByteSink buffer) {
        int size = buffer.size();
        try (FileChannel file = FileChannel.open(
                Files.createTempFile("message-", ".tmp"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            for (int at = 0; at < size; ) {
                at += file.write(piece(buffer.array(), at, size), at);
            }
            buffer.clear();
            byte[] value = new byte[size];
            for (int at = 0; at < size; ) {
                int count = file.read(piece(value, at, size), at);
                if (count < 0) {
                    throw new EOFException();
                }
                at += count;
            }
            return value;
        } catch (IOException e) {
            throw new FatalException(
                    FormatCodes.DISK,
                    "A message of " + (size >> 20) + " MB cannot pass through " + System.getProperty("java.io.tmpdir")
                            + " (" + e + ").",
                    "Free disk space there and make the folder writable, or point DUCKULA_DATA elsewhere.",
                    e);
        }
    }

    private static ByteBuffer piece(byte[] bytes, int start, int end) {
        return ByteBuffer.wrap(bytes, start, Math.min(PIECE_BYTES, end - start));
    }

    static FatalException tooLarge(Change change, String format, OutOfMemoryError cause) {
        String position = change.origin().position();
        return new FatalException(
                FormatCodes.TOO_LARGE,
                "As " + format + ", a change of " + change.table().qualifiedName()
                        + (position.isEmpty() ? "" : " at " + position) + " is too large for this heap.",
                "Double the job's resources.memory, or run with DUCKULA_JAVA_OPTS=-Xmx"
                        + (Runtime.getRuntime().maxMemory() >> 19) + "m or more.",
                cause);
    }
}
