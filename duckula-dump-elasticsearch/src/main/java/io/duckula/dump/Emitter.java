package io.duckula.dump;

import io.duckula.common.job.JobContext;
import io.duckula.common.mysql.read.SelectedRow;
import io.duckula.common.mysql.read.SourceReader;
import io.duckula.common.mysql.schema.TableName;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.dump.chunk.Cursor;
import io.duckula.dump.chunk.Pacer;
import io.duckula.dump.chunk.Piece;
import io.duckula.dump.chunk.TableScan;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;

/** Emits what a scan finds, and corrects what the target took too late. The scan's thread uses it. */
final class Emitter implements TableScan.Handler {
    private static final Duration ACKNOWLEDGEMENT_POLL = Duration.ofMillis(10);

    private final ChangeSink<Long> sink;
    private final Ledger ledger;
    private final SourceReader reader;
    private final JobContext context;
    private final LongConsumer rereadRows;
    private final DumpProgress start;
    private long rows;

    /** {@code reader} is not the scan's own, which may be in the middle of a result. */
    Emitter(DumpProgress start, ChangeSink<Long> sink, Ledger ledger, SourceReader reader, JobContext context) {
        this.start = start;
        this.rows = start.rows();
        this.sink = sink;
        this.ledger = ledger;
        this.reader = reader;
        this.context = context;
        this.rereadRows = context.counter("reread");
    }

    @Override
    public void rows(Piece piece) {
        correctOldPieces();
        Origin origin = Origin.of(piece.readAt().toEpochMilli(), "", "");
        long version = piece.point().version();
        for (SelectedRow row : piece.rows()) {
            sink.emit(Change.of(Operation.READ, null, row, origin, version), row.sizeBytes());
        }
        rows += piece.rows().size();
        mark(ledger.emitted(piece));
    }

    @Override
    public void reached(Cursor cursor) {
        mark(ledger.reached(new DumpProgress(start.purpose(), cursor, rows, false)));
    }

    /** Waits until every piece is safe, and only then lets the dump count as finished. */
    void finish(Pacer pacer) {
        while (true) {
            pacer.persist(this::correctOldPieces);
            if (ledger.isSettled()) {
                mark(ledger.reached(new DumpProgress(start.purpose(), null, rows, true)));
                return;
            }
            // This throws once the pipeline has failed.
            sink.flush();
            pacer.pause(ACKNOWLEDGEMENT_POLL);
        }
    }

    private void correctOldPieces() {
        ledger.acknowledged(sink.acknowledged());
        for (Piece old = ledger.nextOld(); old != null; old = ledger.nextOld()) {
            mark(ledger.corrected(correct(old)));
        }
    }

    private List<Piece> correct(Piece old) {
        if (old.rows().isEmpty()) {
            return List.of();
        }
        Correction correction;
        try {
            correction = Correction.of(old, reader);
        } catch (BadRowException cannotLookUp) {
            TableName name = old.request().name();
            context.warn(
                    "late:" + name,
                    "Rows of " + name + " reached the target so late that deleted ones may have come back, and they"
                            + " cannot be read again. " + cannotLookUp.problem(),
                    "Run `duckula verify DUMP_ID --repair`.");
            return List.of();
        }
        correction.changes().forEach(change -> sink.emit(change, Correction.sizeOf(change)));
        rereadRows.accept(old.rows().size());
        return correction.pieces();
    }

    private void mark(long mark) {
        sink.mark(mark);
        sink.flush();
    }
}
