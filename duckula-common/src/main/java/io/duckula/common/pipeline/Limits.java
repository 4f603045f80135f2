package io.duckula.common.pipeline;

/**
 * How much a pipeline holds. Each limit may be passed by the one slot or batch that reaches it, so the total stays near
 * twice {@code backlogBytes}, however much a format inflates its rows.
 *
 * @param backlogBytes the source's changes, from emit to acknowledgement
 */
record Limits(long backlogBytes) {
    static final Limits STANDARD = new Limits(16 << 20);
    static final int RING_SLOTS = 256;
    static final int BATCH_CHANGES = 4096;

    long slotBytes() {
        return backlogBytes / 64;
    }

    /**
     * What the source may have read ahead of the pipeline's thread. One batch is enough to keep that thread busy; more
     * would only leave the processor's caches and be copied by the garbage collector while it waits.
     */
    long readAheadBytes() {
        return batchBytes();
    }

    /** One batch: its changes and their messages. */
    long batchBytes() {
        return backlogBytes / 8;
    }

    /** All batches that were sent and are not yet acknowledged: their changes and their messages. */
    long windowBytes() {
        return backlogBytes;
    }
}
