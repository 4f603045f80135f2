package io.duckula.dump;

import io.duckula.common.job.JobContext;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.dump.chunk.RowBatch;
import io.duckula.dump.chunk.Throttle;
import java.time.Clock;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes chosen rows as a dump does, with the same care for those that arrive late. The scan's thread uses it. */
public final class Rewriter {
    private final DumpEmitter emitter;
    private final Throttle throttle;
    private final Duration tombstoneLifetime;

    /** {@code tombstoneLifetime} is null unless the target is versioned. */
    public Rewriter(
            ChangeSink<Long> sink,
            @Nullable Duration tombstoneLifetime,
            SnapshotReader reader,
            Throttle throttle,
            JobContext context) {
        DumpProgress start = new DumpProgress("", null, 0, false);
        ChunkAckTracker acks =
                new ChunkAckTracker(start, tombstoneLifetime, context::lastFailedDelivery, Clock.systemUTC());
        this.emitter = new DumpEmitter(start, sink, acks, reader, context);
        this.throttle = throttle;
        this.tombstoneLifetime = Objects.requireNonNullElse(tombstoneLifetime, Duration.ZERO);
    }

    /**
     * Sends rows under a version that is at least that of their read. A higher one could override a change made since, so
     * such rows count as late, and are read again once they have arrived.
     */
    public void write(RowBatch batch, long version) {
        RowBatch sent = version <= batch.version()
                ? batch
                : new RowBatch(batch.request(), version, batch.readAt().minus(tombstoneLifetime), batch.rows());
        throttle.retry(() -> emitter.rows(sent));
    }

    /** Waits until the target has acknowledged all that was written. */
    public void settle() {
        emitter.finish(throttle);
    }
}
