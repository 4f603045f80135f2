package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import io.duckula.task.value.FloatingPointText;

/** FLOAT and DOUBLE; {@code fixed} if declared as (M,D), with D in {@code scale}. */
record FloatingPointCodec(int size, boolean fixed, int scale) implements Codec {
    @Override
    public void writeText(byte[] bytes, int offset, int length, ByteSink sink) {
        double value = read(bytes, offset, size);
        if (fixed) {
            FloatingPointText.writeFixed(value, scale, sink);
        } else if (size == Float.BYTES) {
            FloatingPointText.writeFloat((float) value, sink);
        } else {
            FloatingPointText.writeDouble(value, sink);
        }
    }

    /** Widening would turn the FLOAT 0.1 into 0.10000000149, which a row that was read from a message does not give. */
    @Override
    public double doubleValue(byte[] bytes, int offset, int length) {
        return fixed || size == Float.BYTES
                ? Codec.super.doubleValue(bytes, offset, length)
                : read(bytes, offset, size);
    }

    static double read(byte[] bytes, int offset, int size) {
        long bits = Bytes.littleEndian(bytes, offset, size);
        double value = size == Float.BYTES ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        if (!Double.isFinite(value)) {
            throw MalformedEventException.invalid("floating-point number");
        }
        return value;
    }
}
