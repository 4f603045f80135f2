package io.duckula.dump;

import static java.util.Objects.requireNonNull;

import io.duckula.common.job.Completion;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.LocalJob;
import io.duckula.common.job.Source;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableSelection;
import io.duckula.dump.chunk.TableScan;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Emits the rows of tables as changes. It resumes after its last acknowledged chunk if it is unfinished, and otherwise
 * starts afresh. Run under a {@link LocalJob}, it keeps no progress beyond the process.
 */
public final class DumpSource implements Source<Long> {
    private static final Logger LOG = LoggerFactory.getLogger(DumpSource.class);

    private record Prepared(
            List<TableSelection> tables, DumpProgress start, ChunkAckTracker acks, ProgressEstimate estimate) {}

    private final Dump dump;

    private final JobContext context;
    private final SnapshotReader reader;
    private final TableScan scan;
    private final Clock clock = Clock.systemUTC();
    private volatile @Nullable Prepared prepared;
    private volatile @Nullable DumpProgress stored;

    /** This run's own, so that it never withdraws the warning that an earlier run left. */
    private final String doubtKey = "late:" + clock.instant();

    private boolean doubtAnnounced;

    public DumpSource(Dump dump, Supplier<SnapshotReader> source, JobContext context) {
        this.dump = dump;

        this.context = context;
        this.reader = source.get();
        this.scan = new TableScan(reader, dump.limits(), context.jobName(), context);
    }

    @Override
    public void prepare() {
        DumpProgress start = dump.resumeOrBegin(reader, context);
        // A table that was created before the start that was just stored is not in the log after it.
        List<TableSelection> tables = dump.tables().apply(reader);
        ProgressEstimate estimate = ProgressEstimate.of(tables, reader, start.rows(), clock.instant());
        LOG.info("{} reads {} tables with about {} rows.", context.jobName(), tables.size(), estimate.totalRows());
        stored = start;
        ChunkAckTracker acks = new ChunkAckTracker(start, dump.tombstoneLifetime(), context::lastFailedDelivery, clock);
        prepared = new Prepared(tables, start, acks, estimate);
    }

    /** Throws {@link CancellationException} once it is stopped. */
    @Override
    public void run(ChangeSink<Long> sink) {
        Prepared ready = requireNonNull(prepared);
        DumpEmitter emitter = new DumpEmitter(ready.start, sink, ready.acks, reader, context);
        scan.run(ready.tables, ready.start.position(), emitter);
        emitter.finish(scan.throttle());
    }

    @Override
    public void stop() {
        scan.close();
        reader.close();
    }

    @Override
    public void checkpoint(Long acknowledged) {
        ChunkAckTracker acks = requireNonNull(prepared).acks;
        acks.acknowledged(acknowledged);
        announceDoubt(acks.isInDoubt());
        DumpProgress safe = acks.safe();
        if (!safe.equals(stored)) {
            safe.store(context.store());
            stored = safe;
        }
    }

    /** A resumed dump cannot tell which keys have gone, so the warning stays if this run ends before it has deleted them. */
    private void announceDoubt(boolean inDoubt) {
        if (inDoubt && !doubtAnnounced) {
            context.warn(
                    doubtKey,
                    "Rows reached the target so late that deleted ones may have come back. They are being read again.",
                    "If this warning outlasts the run, run `duckula verify DUMP_ID --repair`.");
        } else if (!inDoubt && doubtAnnounced) {
            context.clearWarning(doubtKey);
        }
        doubtAnnounced = inDoubt;
    }

    @Override
    public Progress progress(@Nullable Long acknowledged) {
        Prepared ready = prepared;
        if (ready == null) {
            return new Progress(null, null);
        }
        DumpProgress done = requireNonNull(stored);
        return new Progress(
                ready.estimate.describe(done, clock.instant()),
                null,
                new Completion(done.rows(), ready.estimate.totalRows()));
    }

    @Override
    public void close() {
        stop();
    }
}
