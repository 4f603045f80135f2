package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import io.duckula.task.value.Digits;

/** YEAR: the years since 1900, where zero is the year {@code 0000}. */
record YearCodec() implements Codec {
    @Override
    public int size() {
        return 1;
    }

    @Override
    public void writeText(byte[] bytes, int offset, int length, ByteSink sink) {
        Digits.write(longValue(bytes, offset, length), 4, sink);
    }

    @Override
    public long longValue(byte[] bytes, int offset, int length) {
        return bytes[offset] == 0 ? 0 : 1900L + (bytes[offset] & 0xFF);
    }
}
