package io.duckula.dump.chunk;

/**
 * How hard a scan may work its source.
 *
 * @param readers the connections that read chunks at the same time
 * @param chunkRows the most rows in a chunk; wide rows make it fewer
 * @param rowsPerSecond 0 for no limit
 */
public record ScanLimits(int readers, int chunkRows, long rowsPerSecond) {
    private static final long READ_AHEAD_BYTES = 16 << 20;
    private static final int BATCHES_PER_SECOND = 4;

    /** The chunks that are read ahead: two for each reader, rounded up to a power of two. */
    int ringSlots() {
        return Integer.highestOneBit(2 * readers - 1) * 2;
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
