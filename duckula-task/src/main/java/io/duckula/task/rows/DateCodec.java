package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** DATE: little-endian, with five bits of day and four of month below the year. */
record DateCodec(ZoneId zone) implements Codec {
    @Override
    public int size() {
        return 3;
    }

    @Override
    public void writeText(byte[] bytes, int offset, int length, ByteSink sink) {
        PackedTime.writeDate(packed(bytes, offset), sink);
    }

    @Override
    public @Nullable Instant instant(byte[] bytes, int offset, int length) {
        return PackedTime.toInstant(packed(bytes, offset), zone);
    }

    private long packed(byte[] bytes, int offset) {
        long stored = Bytes.littleEndian(bytes, offset, size());
        return PackedTime.date(stored >> 9, (stored >> 5) & 15, stored & 31);
    }
}
