package io.duckula.common.pipeline;

/**
 * How much a pipeline holds. Each limit may be passed by the one slot or batch that reaches it, so the total stays near
 * twice {@code backlogBytes}, however much a format inflates its rows.
 *
 * @param backlogBytes the source's changes, from emit to acknowledgement
 */
record Limits(long backlogBytes) {
    static final Limits STANDARD =
            new Limits(Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 15));

    /** Each takes 16 KB even while it is empty, which a small heap needs for large rows. */
    static final int RING_SLOTS = Runtime.getRuntime().maxMemory() < 100 << 20 ? 32 : 256;

    static final int BATCH_CHANGES = 4096;

    /** A larger change travels alone, so that the heap need hold only one such with its messages. */
    long aloneBytes() {
        return backlogBytes / 2;
    }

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
