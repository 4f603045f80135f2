package io.duckula.dump.chunk;

import io.duckula.common.spec.DumpSpec;
import java.util.Objects;

/**
 * How hard a scan may work its source.
 *
 * @param readers the connections that read chunks ahead at the same time; 0 to read each on the scan's own thread
 * @param chunkRows the most rows in a chunk; wide rows make it fewer
 * @param rowsPerSecond 0 for no limit
 */
public record ScanLimits(int readers, int chunkRows, long rowsPerSecond) {
    public static final ScanLimits DEFAULT = new ScanLimits(DumpSpec.DEFAULT_READERS, DumpSpec.DEFAULT_CHUNK_ROWS, 0);

    private static final long READ_AHEAD_BYTES =
            Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 12);
    private static final int BATCHES_PER_SECOND = 4;

    public static ScanLimits of(DumpSpec dump) {
        return new ScanLimits(dump.readers(), dump.chunkRows(), Objects.requireNonNullElse(dump.rowsPerSecond(), 0L));
    }

    /** The chunks that are read ahead: two for each reader, rounded up to a power of two. */
    int ringSlots() {
        return readers == 0 ? 1 : Integer.highestOneBit(2 * readers - 1) * 2;
    }

    /** The most that one chunk may hold in memory. */
    long chunkBytes() {
        return READ_AHEAD_BYTES / ringSlots();
    }

    /** Under a rate limit, chunks are small enough to keep the flow even. */
    int maxRows() {
        return rowsPerSecond == 0
                ? chunkRows
                : (int) Math.max(1, Math.min(chunkRows, rowsPerSecond / BATCHES_PER_SECOND));
    }
}
