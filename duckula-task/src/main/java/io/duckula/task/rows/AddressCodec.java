package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import org.jspecify.annotations.Nullable;

/** MariaDB's UUID, INET4 and INET6, which are logged like a BINARY: without their trailing zeros. */
enum AddressCodec implements Codec {
    UUID(16),
    INET4(4),
    INET6(16);

    private static final int GROUPS = 8;

    private final int size;

    AddressCodec(int size) {
        this.size = size;
    }

    /** The codec of a type that information_schema names so; null for any other type. */
    static @Nullable AddressCodec of(String dataType) {
        return switch (dataType) {
            case "uuid" -> UUID;
            case "inet4" -> INET4;
            case "inet6" -> INET6;
            default -> null;
        };
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void writeText(byte[] bytes, int offset, int length, ByteSink sink) {
        if (length > size) {
            throw MalformedEventException.invalid(name());
        }
        long high = padded(bytes, offset, length);
        long low = padded(bytes, offset + Long.BYTES, length - Long.BYTES);
        switch (this) {
            case UUID -> writeUuid(high, low, sink);
            case INET4 -> writeInet4((int) (high >>> 32), sink);
            case INET6 -> writeInet6(high, low, sink);
        }
    }

    private static long padded(byte[] bytes, int offset, int available) {
        int count = Math.min(available, Long.BYTES);
        return count <= 0 ? 0 : Bytes.bigEndian(bytes, offset, count) << (Long.SIZE - count * 8);
    }

    private static void writeUuid(long high, long low, ByteSink sink) {
        for (int i = 0; i < GROUPS; i++) {
            if (i >= 2 && i <= 5) {
                sink.writeByte('-');
            }
            writeHex(group(high, low, i), 4, sink);
        }
    }

    private static void writeInet4(int address, ByteSink sink) {
        for (int shift = 24; shift >= 0; shift -= 8) {
            sink.writeDecimal((address >> shift) & 0xFF);
            if (shift > 0) {
                sink.writeByte('.');
            }
        }
    }

    /** The first of the longest runs of zero groups becomes "::", even if it is a single group. */
    private static void writeInet6(long high, long low, ByteSink sink) {
        int gapStart = 0;
        int gapEnd = 0;
        int runStart = 0;
        for (int i = 0; i < GROUPS; i++) {
            if (group(high, low, i) != 0) {
                runStart = i + 1;
            } else if (i + 1 - runStart > gapEnd - gapStart) {
                gapStart = runStart;
                gapEnd = i + 1;
            }
        }
        boolean endsInInet4 = gapStart == 0 && (gapEnd == 6 || (gapEnd == 5 && group(high, low, 5) == 0xFFFF));
        writeGroups(high, low, 0, gapStart, sink);
        if (gapEnd > gapStart) {
            sink.writeByte(':');
            sink.writeByte(':');
        }
        writeGroups(high, low, gapEnd, endsInInet4 ? 6 : GROUPS, sink);
        if (endsInInet4) {
            if (gapEnd == 5) {
                sink.writeByte(':');
            }
            writeInet4((int) low, sink);
        }
    }

    private static void writeGroups(long high, long low, int from, int to, ByteSink sink) {
        for (int i = from; i < to; i++) {
            if (i > from) {
                sink.writeByte(':');
            }
            writeHex(group(high, low, i), 1, sink);
        }
    }

    private static int group(long high, long low, int index) {
        return (int) ((index < 4 ? high : low) >>> (48 - 16 * (index % 4))) & 0xFFFF;
    }

    private static void writeHex(int group, int minDigits, ByteSink sink) {
        for (int digit = 3; digit >= 0; digit--) {
            int upper = group >> (4 * digit);
            if (upper != 0 || digit < minDigits) {
                sink.writeByte(Character.forDigit(upper & 15, 16));
            }
        }
    }
}
