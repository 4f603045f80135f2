package io.duckula.task.value;

import io.duckula.plugin.ByteSink;

/** Writes zero-padded decimal digits in place. */
public final class Digits {
    private static final long[] POWERS_OF_TEN = new long[19];

    static {
        POWERS_OF_TEN[0] = 1;
        for (int i = 1; i < POWERS_OF_TEN.length; i++) {
            POWERS_OF_TEN[i] = POWERS_OF_TEN[i - 1] * 10;
        }
    }

    private Digits() {}

    /** Ten to the power of 0 to 18. */
    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** Puts the last {@code count} digits of a value that is not negative, and returns the index after them. */
    public static int put(long value, int count, byte[] target, int at) {
        long rest = value;
        for (int i = at + count - 1; i >= at; i--) {
            long quotient = rest / 10;
            target[i] = (byte) ('0' + rest - quotient * 10);
            rest = quotient;
        }
        return at + count;
    }

    /** Appends the last {@code count} digits of a value that is not negative. */
    public static void write(long value, int count, ByteSink sink) {
        sink.setSize(put(value, count, sink.reserve(count), sink.size()));
    }

    /** Appends 64 bits as an unsigned number. */
    public static void writeUnsigned(long value, ByteSink sink) {
        if (value >= 0) {
            sink.writeDecimal(value);
        } else {
            long tens = (value >>> 1) / 5;
            sink.writeDecimal(tens);
            sink.writeDecimal(value - tens * 10);
        }
    }

    /** How many digits a value that is not negative has; 1 for zero. */
    public static int count(long value) {
        int digits = 1;
        while (digits < POWERS_OF_TEN.length && value >= POWERS_OF_TEN[digits]) {
            digits++;
        }
        return digits;
    }
}
