package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A COMPRESSED column of MariaDB. A value is empty, or a zero byte and the plain value, or what {@link Zlib} reads. */
record CompressedCodec(Codec plain) implements Codec {
    @Override
    public void writeText(byte[] bytes, int offset, int length, ByteSink sink) {
        byte[] value = unpack(bytes, offset, length);
        plain.writeText(value, 0, value.length, sink);
    }

    @Override
    public byte[] bytes(byte[] bytes, int offset, int length) {
        byte[] value = unpack(bytes, offset, length);
        return plain.bytes(value, 0, value.length);
    }

    @Override
    public @Nullable String exactLiteral(byte[] bytes, int offset, int length) {
        byte[] value = unpack(bytes, offset, length);
        return plain.exactLiteral(value, 0, value.length);
    }

    @Override
    public boolean isCanonical() {
        return false;
    }

    private static byte[] unpack(byte[] bytes, int offset, int length) {
        int end = offset + length;
        return length == 0 || bytes[offset] == 0
                ? Arrays.copyOfRange(bytes, Math.min(offset + 1, end), end)
                : Zlib.inflate(new ByteCursor(bytes, offset, end));
    }
}
