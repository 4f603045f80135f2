package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import io.duckula.task.value.Digits;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** DATETIME: a wall clock, which {@code zone} does not move. */
record DatetimeCodec(TemporalFormat format, int scale, ZoneId zone) implements Codec {
    private static final int[] HIGH_RESOLUTION_BYTES = {5, 6, 6, 7, 7, 7, 8};
    private static final int WHOLE_BYTES = 5;
    private static final long SIGN_BIT = 1L << (WHOLE_BYTES * 8 - 1);

    @Override
    public int size() {
        return switch (format) {
            case CURRENT -> WHOLE_BYTES + TemporalFormat.fractionBytes(scale);
            case WHOLE_SECONDS -> Long.BYTES;
            case HIGH_RESOLUTION -> HIGH_RESOLUTION_BYTES[scale];
        };
    }

    @Override
    public void writeText(byte[] bytes, int offset, int length, ByteSink sink) {
        PackedTime.writeDatetime(packed(bytes, offset, length), scale, sink);
    }

    @Override
    public @Nullable Instant instant(byte[] bytes, int offset, int length) {
        return PackedTime.toInstant(packed(bytes, offset, length), zone);
    }

    private long packed(byte[] bytes, int offset, int length) {
        if (format == TemporalFormat.CURRENT) {
            int fractionBytes = length - WHOLE_BYTES;
            long fraction = Bytes.bigEndian(bytes, offset + WHOLE_BYTES, fractionBytes);
            return ((Bytes.bigEndian(bytes, offset, WHOLE_BYTES) ^ SIGN_BIT) << PackedTime.FRACTION_BITS)
                    | TemporalFormat.toMicros(fraction, fractionBytes * 2);
        }
        boolean whole = format == TemporalFormat.WHOLE_SECONDS;
        long stored = whole ? Bytes.littleEndian(bytes, offset, length) : Bytes.bigEndian(bytes, offset, length);
        if (stored < 0) {
            throw MalformedEventException.invalid("date");
        }
        return whole ? fromDecimalDigits(stored) : fromUnits(stored);
    }

    /** The number YYYYMMDDhhmmss. */
    private static long fromDecimalDigits(long digits) {
        long date = digits / 1_000_000;
        long hour = digits / 10_000 % 100;
        if (hour > 23) {
            throw MalformedEventException.invalid("time");
        }
        return PackedTime.date(date / 10_000, date / 100 % 100, date % 100)
                | PackedTime.time(hour, digits / 100 % 100, digits % 100, 0);
    }

    /** A count in a calendar of 13 months of 32 days. */
    private long fromUnits(long units) {
        long seconds = units / Digits.powerOfTen(scale);
        int micros = TemporalFormat.toMicros(units % Digits.powerOfTen(scale), scale);
        long days = seconds / 86_400;
        return PackedTime.date(days / 32 / 13, days / 32 % 13, days % 32)
                | PackedTime.time(seconds / 3600 % 24, seconds / 60 % 60, seconds % 60, micros);
    }
}
