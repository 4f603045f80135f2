package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import io.duckula.task.value.Digits;

/**
 * DECIMAL. Digits are stored big-endian in groups of nine that are counted from the point, so the first and the last
 * group may be short. The first bit is set for a positive number, and a negative one has every bit inverted.
 */
record DecimalCodec(int precision, int scale, boolean zerofill) implements Codec {
    /** The server's limit for any decimal, which a value inside JSON may reach. */
    static final int MAX_PRECISION = 81;

    private static final int GROUP_DIGITS = 9;
    private static final int[] GROUP_BYTES = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};

    @Override
    public int size() {
        return sizeOf(precision, scale);
    }

    static int sizeOf(int precision, int scale) {
        return sizeOfDigits(precision - scale) + sizeOfDigits(scale);
    }

    private static int sizeOfDigits(int digits) {
        return digits / GROUP_DIGITS * 4 + GROUP_BYTES[digits % GROUP_DIGITS];
    }

    @Override
    public void writeText(byte[] bytes, int offset, int length, ByteSink sink) {
        write(bytes, offset, precision, scale, zerofill, sink);
    }

    static void write(byte[] bytes, int offset, int precision, int scale, boolean zerofill, ByteSink sink) {
        byte[] target = sink.reserve(precision + 3);
        int out = sink.size();
        if (bytes[offset] >= 0) {
            target[out++] = '-';
        }
        int first = out;
        int at = offset;
        for (int left = precision - scale; left > 0; ) {
            int digits = (left - 1) % GROUP_DIGITS + 1;
            int group = readGroup(bytes, offset, at, digits);
            if (out > first || zerofill) {
                out = Digits.put(group, digits, target, out);
            } else if (group > 0) {
                out = Digits.put(group, Digits.count(group), target, out);
            }
            at += GROUP_BYTES[digits];
            left -= digits;
        }
        if (out == first) {
            target[out++] = '0';
        }
        if (scale > 0) {
            target[out++] = '.';
        }
        for (int left = scale; left > 0; left -= GROUP_DIGITS) {
            int digits = Math.min(left, GROUP_DIGITS);
            out = Digits.put(readGroup(bytes, offset, at, digits), digits, target, out);
            at += GROUP_BYTES[digits];
        }
        sink.setSize(out);
    }

    private static int readGroup(byte[] bytes, int start, int at, int digits) {
        int inversion = bytes[start] < 0 ? 0 : 0xFF;
        long group = 0;
        for (int i = at; i < at + GROUP_BYTES[digits]; i++) {
            group = (group << 8) | ((bytes[i] & 0xFF) ^ inversion ^ (i == start ? 0x80 : 0));
        }
        if (group >= Digits.powerOfTen(digits)) {
            throw MalformedEventException.invalid("DECIMAL");
        }
        return (int) group;
    }
}
