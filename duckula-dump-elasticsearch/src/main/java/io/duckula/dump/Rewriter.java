package io.duckula.dump;

import io.duckula.common.job.JobContext;
import io.duckula.common.mysql.read.ReadPoint;
import io.duckula.common.mysql.read.SourceReader;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.dump.chunk.Pacer;
import io.duckula.dump.chunk.Piece;
import java.time.Clock;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes chosen rows as a dump does, with the same care for those that arrive late. The scan's thread uses it. */
public final class Rewriter {
    private final Emitter emitter;
    private final Pacer pacer;
    private final Duration tombstoneLifetime;

    /** {@code tombstoneLifetime} is null unless the target is versioned. */
    public Rewriter(
            ChangeSink<Long> sink,
            @Nullable Duration tombstoneLifetime,
            SourceReader reader,
            Pacer pacer,
            JobContext context) {
        DumpProgress start = new DumpProgress("", null, 0, false);
        Ledger ledger = new Ledger(start, tombstoneLifetime, context::lastFailedDelivery, Clock.systemUTC());
        this.emitter = new Emitter(start, sink, ledger, reader, context);
        this.pacer = pacer;
        this.tombstoneLifetime = Objects.requireNonNullElse(tombstoneLifetime, Duration.ZERO);
    }

    /**
     * Sends rows under a version that is at least that of their read. A higher one could override a change made since, so
     * such rows count as late, and are read again once they have arrived.
     */
    public void write(Piece piece, long version) {
        ReadPoint read = piece.point();
        Piece sent = version <= read.version()
                ? piece
                : new Piece(
                        piece.request(),
                        new ReadPoint(version, read.server(), read.offset(), read.visible()),
                        piece.readAt().minus(tombstoneLifetime),
                        piece.rows());
        pacer.persist(() -> emitter.rows(sent));
    }

    /** Waits until the target has acknowledged all that was written. */
    public void settle() {
        emitter.finish(pacer);
    }
}
