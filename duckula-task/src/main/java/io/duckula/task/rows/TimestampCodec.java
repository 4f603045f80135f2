package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import io.duckula.task.value.TimestampText;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** TIMESTAMP: four bytes of seconds since the epoch, then the fraction. */
record TimestampCodec(TemporalFormat format, int scale, TimestampText printer) implements Codec {
    @Override
    public int size() {
        return Integer.BYTES + TemporalFormat.fractionBytes(scale);
    }

    @Override
    public void writeText(byte[] bytes, int offset, int length, ByteSink sink) {
        printer.write(seconds(bytes, offset), micros(bytes, offset), scale, sink);
    }

    @Override
    public @Nullable Instant instant(byte[] bytes, int offset, int length) {
        long seconds = seconds(bytes, offset);
        int micros = micros(bytes, offset);
        return seconds == 0 && micros == 0 ? null : Instant.ofEpochSecond(seconds, micros * 1000L);
    }

    private long seconds(byte[] bytes, int offset) {
        return format == TemporalFormat.WHOLE_SECONDS
                ? Bytes.littleEndian(bytes, offset, Integer.BYTES)
                : Bytes.bigEndian(bytes, offset, Integer.BYTES);
    }

    private int micros(byte[] bytes, int offset) {
        int fractionBytes = TemporalFormat.fractionBytes(scale);
        long fraction = Bytes.bigEndian(bytes, offset + Integer.BYTES, fractionBytes);
        return TemporalFormat.toMicros(fraction, format == TemporalFormat.CURRENT ? fractionBytes * 2 : scale);
    }
}
