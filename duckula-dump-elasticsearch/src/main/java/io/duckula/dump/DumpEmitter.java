package io.duckula.dump;

import io.duckula.common.job.JobContext;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.ScanPosition;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.SnapshotRow;
import io.duckula.dump.chunk.RowBatch;
import io.duckula.dump.chunk.TableScan;
import io.duckula.dump.chunk.Throttle;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;

/** Emits the rows of a scan, and corrects the batches that reached the target late. The scan's thread uses it. */
final class DumpEmitter implements TableScan.Handler {
    private static final Duration ACKNOWLEDGEMENT_POLL = Duration.ofMillis(10);

    private final ChangeSink<Long> sink;
    private final ChunkAckTracker acks;
    private final SnapshotReader reader;
    private final JobContext context;
    private final LongConsumer rereadRows;
    private final DumpProgress start;
    private long rows;

    /** {@code reader} is not the scan's own, which may be in the middle of a result. */
    DumpEmitter(
            DumpProgress start,
            ChangeSink<Long> sink,
            ChunkAckTracker acks,
            SnapshotReader reader,
            JobContext context) {
        this.start = start;
        this.rows = start.rows();
        this.sink = sink;
        this.acks = acks;
        this.reader = reader;
        this.context = context;
        this.rereadRows = context.counter("reread");
    }

    @Override
    public void rows(RowBatch batch) {
        correctLateBatches();
        Origin origin = Origin.of(batch.readAt().toEpochMilli(), "", "");
        long version = batch.version();
        for (SnapshotRow row : batch.rows()) {
            sink.emit(Change.of(Operation.READ, null, row, origin, version), row.sizeBytes());
        }
        rows += batch.rows().size();
        publish(acks.emitted(batch));
    }

    @Override
    public void reached(ScanPosition position) {
        publish(acks.reached(new DumpProgress(start.purpose(), position, rows, false)));
    }

    @Override
    public void gone(TableName name) {
        context.warn(
                "gone:" + name,
                "The table " + name + " was dropped or renamed before all of it was read.",
                "If its rows are wanted under another name, dump that table.");
    }

    /** Waits until every batch is safe, and only then lets the dump count as finished. */
    void finish(Throttle throttle) {
        while (true) {
            throttle.retry(this::correctLateBatches);
            if (acks.isSettled()) {
                publish(acks.reached(new DumpProgress(start.purpose(), null, rows, true)));
                return;
            }
            // This throws once the pipeline has failed.
            sink.flush();
            throttle.pause(ACKNOWLEDGEMENT_POLL);
        }
    }

    private void correctLateBatches() {
        acks.acknowledged(sink.acknowledged());
        for (RowBatch old = acks.nextLate(); old != null; old = acks.nextLate()) {
            publish(acks.corrected(correct(old)));
        }
    }

    private List<RowBatch> correct(RowBatch old) {
        if (old.rows().isEmpty()) {
            return List.of();
        }
        LateRowCorrection correction;
        try {
            correction = LateRowCorrection.of(old, reader);
        } catch (BadRowException cannotLookUp) {
            TableName name = old.request().name();
            context.warn(
                    "late:" + name,
                    "Rows of " + name + " reached the target so late that deleted ones may have come back, and they"
                            + " cannot be read again. " + cannotLookUp.problem(),
                    "Run `duckula verify DUMP_ID --repair`.");
            return List.of();
        }
        correction.changes().forEach(change -> sink.emit(change, LateRowCorrection.sizeOf(change)));
        rereadRows.accept(old.rows().size());
        return correction.batches();
    }

    private void publish(long position) {
        sink.reached(position);
        sink.flush();
    }
}
