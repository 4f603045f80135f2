package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import io.duckula.task.value.Digits;

/** TINYINT to BIGINT. ZEROFILL is not applied, since integers travel as numbers. */
record IntegerCodec(int size, boolean unsigned) implements Codec {
    @Override
    public void writeText(byte[] bytes, int offset, int length, ByteSink sink) {
        long value = longValue(bytes, offset, length);
        if (unsigned) {
            Digits.writeUnsigned(value, sink);
        } else {
            sink.writeDecimal(value);
        }
    }

    @Override
    public long longValue(byte[] bytes, int offset, int length) {
        return unsigned ? Bytes.littleEndian(bytes, offset, size) : Bytes.signedLittleEndian(bytes, offset, size);
    }

    @Override
    public double doubleValue(byte[] bytes, int offset, int length) {
        long value = longValue(bytes, offset, length);
        return unsigned && value < 0 ? Codec.super.doubleValue(bytes, offset, length) : (double) value;
    }
}
