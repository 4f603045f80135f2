package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import io.duckula.task.value.Base64Text;

/** Bytes, as Base64. The binlog drops the trailing zeros of a BINARY, which {@code paddedLength} restores. */
record BinaryCodec(int paddedLength) implements Codec {
    @Override
    public void writeText(byte[] bytes, int offset, int length, ByteSink sink) {
        Base64Text.write(bytes, offset, length, paddedLength, sink);
    }

    @Override
    public byte[] bytes(byte[] bytes, int offset, int length) {
        byte[] value = new byte[Math.max(length, paddedLength)];
        System.arraycopy(bytes, offset, value, 0, length);
        return value;
    }
}
