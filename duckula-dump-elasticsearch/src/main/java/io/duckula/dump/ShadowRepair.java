package io.duckula.dump;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.Source;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.dump.chunk.RowBatch;
import io.duckula.dump.verify.Repairer;
import io.duckula.dump.verify.Verification;
import io.duckula.dump.verify.VerifyResult;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Repairs a versioned target beside the jobs that write to it, from another process than theirs. Rows go as a dump's do, with
 * the same care for those that arrive late. A rebuilt index is made equal in this way before anyone searches it.
 */
public final class ShadowRepair implements Source<Long> {
    private final Verification verification;
    private final SnapshotReader reader;
    private final Duration tombstoneLifetime;
    private final JobContext context;

    public ShadowRepair(Verification.Plan plan, Duration tombstoneLifetime, JobContext context) {
        this.verification = new Verification(plan, context, context, (table, rows) -> {});
        this.reader = plan.own().source().get();
        this.tombstoneLifetime = tombstoneLifetime;
        this.context = context;
    }

    @Override
    public void prepare() {}

    @Override
    public void run(ChangeSink<Long> sink) {
        DumpProgress start = new DumpProgress("", null, 0, false);
        ChunkAckTracker acks =
                new ChunkAckTracker(start, tombstoneLifetime, context::lastFailedDelivery, Clock.systemUTC());
        DumpEmitter emitter = new DumpEmitter(start, sink, acks, reader, context);
        verification.run(new Repairer() {
            /** A version above the read's could override a change made since, so such rows count as late. */
            @Override
            public void write(RowBatch batch, long version) {
                RowBatch sent = version <= batch.version()
                        ? batch
                        : new RowBatch(batch.request(), version, batch.readAt().minus(tombstoneLifetime), batch.rows());
                verification.throttle().retry(() -> emitter.rows(sent));
            }

            @Override
            public void settle() {
                emitter.finish(verification.throttle());
            }
        });
    }

    public VerifyResult result() {
        return verification.result();
    }

    @Override
    public void stop() {
        verification.stop();
        reader.close();
    }

    @Override
    public void checkpoint(Long acknowledged) {}

    @Override
    public Progress progress(@Nullable Long acknowledged) {
        return new Progress(null, null);
    }

    @Override
    public void close() {
        reader.close();
        verification.close();
    }
}
