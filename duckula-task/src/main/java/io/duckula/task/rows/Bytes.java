package io.duckula.task.rows;

/** Reads integers of up to eight bytes. The caller has checked the bounds. */
final class Bytes {
    private Bytes() {}

    static long littleEndian(byte[] bytes, int at, int size) {
        long value = 0;
        for (int i = at + size - 1; i >= at; i--) {
            value = (value << 8) | (bytes[i] & 0xFF);
        }
        return value;
    }

    static long signedLittleEndian(byte[] bytes, int at, int size) {
        int unused = Long.SIZE - size * Byte.SIZE;
        return (littleEndian(bytes, at, size) << unused) >> unused;
    }

    static long bigEndian(byte[] bytes, int at, int size) {
        long value = 0;
        for (int i = at; i < at + size; i++) {
            value = (value << 8) | (bytes[i] & 0xFF);
        }
        return value;
    }

    /** A bit of the bitmap at {@code at}, which counts from each byte's lowest bit. */
    static boolean bit(byte[] bytes, int at, int index) {
        return (bytes[at + (index >> 3)] & (1 << (index & 7))) != 0;
    }

    static int bitmapSize(int bits) {
        return (bits + 7) >>> 3;
    }
}
