package io.duckula.task.rows;

/** Reads integers of up to eight bytes. The caller has checked the bounds. */
final class Bytes {
    private Bytes() {}

    /** Reads one to eight bytes, without a loop that the JIT would unroll at each of the many call sites. */
    static long littleEndian(byte[] bytes, int at, int size) {
        return switch (size) {
            case 1 -> bytes[at] & 0xFF;
            case 2 -> uint16(bytes, at);
            case 3 -> uint16(bytes, at) | ((bytes[at + 2] & 0xFF) << 16);
            case 4 -> uint32(bytes, at);
            default -> uint32(bytes, at) | ((uint32(bytes, at + size - 4) >>> (64 - size * 8)) << 32);
        };
    }

    static int uint16(byte[] bytes, int at) {
        return (bytes[at] & 0xFF) | ((bytes[at + 1] & 0xFF) << 8);
    }

    static long uint32(byte[] bytes, int at) {
        return uint16(bytes, at) | ((long) uint16(bytes, at + 2) << 16);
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
