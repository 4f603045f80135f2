package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import io.duckula.task.value.Digits;

/** TIME: a signed duration of up to 838 hours. */
record TimeCodec(TemporalFormat format, int scale) implements Codec {
    private static final int[] HIGH_RESOLUTION_BYTES = {3, 4, 4, 5, 5, 5, 6};

    /** What MariaDB 5.3 adds to make every duration positive. */
    private static final long HIGH_RESOLUTION_BIAS_SECONDS = 839 * 3600;

    @Override
    public int size() {
        return format == TemporalFormat.CURRENT
                ? 3 + TemporalFormat.fractionBytes(scale)
                : HIGH_RESOLUTION_BYTES[scale];
    }

    @Override
    public void writeText(byte[] bytes, int offset, int length, ByteSink sink) {
        long signed = switch (format) {
            case CURRENT -> Bytes.bigEndian(bytes, offset, length) - (1L << (length * 8 - 1));
            case WHOLE_SECONDS -> Bytes.signedLittleEndian(bytes, offset, length);
            case HIGH_RESOLUTION ->
                Bytes.bigEndian(bytes, offset, length) - HIGH_RESOLUTION_BIAS_SECONDS * Digits.powerOfTen(scale);
        };
        PackedTime.writeTime(Long.signum(signed) * pack(Math.abs(signed)), scale, sink);
    }

    private long pack(long magnitude) {
        return switch (format) {
            case CURRENT -> {
                int fractionBytes = TemporalFormat.fractionBytes(scale);
                long fraction = magnitude & ((1L << (fractionBytes * 8)) - 1);
                yield ((magnitude >> (fractionBytes * 8)) << PackedTime.FRACTION_BITS)
                        | TemporalFormat.toMicros(fraction, fractionBytes * 2);
            }
            case WHOLE_SECONDS -> PackedTime.time(magnitude / 10_000, magnitude / 100 % 100, magnitude % 100, 0);
            case HIGH_RESOLUTION -> {
                long seconds = magnitude / Digits.powerOfTen(scale);
                int micros = TemporalFormat.toMicros(magnitude % Digits.powerOfTen(scale), scale);
                yield PackedTime.time(seconds / 3600, seconds / 60 % 60, seconds % 60, micros);
            }
        };
    }
}
