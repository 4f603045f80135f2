package io.duckula.dump.chunk;

import io.duckula.common.pipeline.OutageListener;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.Chunk;
import io.duckula.common.source.read.MissingTableException;
import io.duckula.common.source.read.ScanPosition;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableSelection;
import io.duckula.plugin.RetriableException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Reads tables from end to end, without locking them, and rides out outages and DDL. Each chunk is a read of its own, with
 * its own version. Every row that exists throughout is handed over at least once, in the definition of its own time.
 *
 * <p>The thread that calls {@link #run} divides the tables and hands the rows over, while others read ahead.
 */
public final class TableScan implements AutoCloseable {
    /** Takes what a scan finds, on the thread that runs it. */
    public interface Handler {
        /** Takes at least one row. If it throws {@link RetriableException}, their chunk is handed over again. */
        void rows(RowBatch read);

        /** Says that every row up to here was handed over, so that a later scan may start from this position. */
        default void reached(ScanPosition position) {}

        /** Says that a table was dropped or renamed before all of it was read. */
        default void gone(TableName table) {}
    }

    private final SnapshotReader reader;
    private final ScanLimits limits;
    private final String jobName;
    private final OutageListener outages;
    private final Throttle throttle;
    private final Deque<Chunker> chunkers = new ArrayDeque<>();
    private volatile @Nullable ReadAhead readAhead;

    /** Reads over connections of its own, like that of {@code source}. */
    public TableScan(SnapshotReader source, ScanLimits limits, String jobName, OutageListener outages) {
        this.reader = source.sibling();
        this.limits = limits;
        this.jobName = jobName;
        this.outages = outages;
        this.throttle = new Throttle(outages, limits.rowsPerSecond());
    }

    /** For a handler that has waits of its own, which should end with the scan. */
    public Throttle throttle() {
        return throttle;
    }

    /**
     * Reads the tables in the order of their names.
     *
     * @param from where an earlier scan came to, or null
     * @throws CancellationException if the scan is closed
     */
    public void run(List<TableSelection> tables, @Nullable ScanPosition from, Handler handler) {
        try (ReadAhead ahead = new ReadAhead(reader, limits, jobName)) {
            readAhead = ahead;
            plan(tables, from);
            for (ReadAhead.Job job = next(ahead, handler); job != null; job = next(ahead, handler)) {
                TableName name = job.chunk().selection().name();
                try {
                    deliver(job, handler);
                    handler.reached(job.chunk().end());
                } catch (MissingTableException gone) {
                    handler.gone(name);
                } catch (Chunk.KeyChangedException changed) {
                    discard(ahead);
                    plan(tables, ScanPosition.startOf(name));
                }
            }
        }
    }

    private void plan(List<TableSelection> tables, @Nullable ScanPosition from) {
        chunkers.clear();
        tables.stream()
                .filter(table -> from == null || TableSelection.ORDER.compare(table.name(), from.table()) >= 0)
                .sorted(Comparator.comparing(TableSelection::name, TableSelection.ORDER))
                .forEach(table -> chunkers.add(new Chunker(
                        table,
                        from != null && from.table().equals(table.name()) ? from : ScanPosition.startOf(table.name()),
                        reader,
                        limits)));
    }

    private ReadAhead.@Nullable Job next(ReadAhead ahead, Handler handler) {
        throttle.pause(Duration.ZERO);
        while (ahead.hasRoom() && !chunkers.isEmpty()) {
            throttle.retry(() -> divide(chunkers.element(), ahead, handler));
        }
        return ahead.take();
    }

    private void divide(Chunker chunker, ReadAhead ahead, Handler handler) {
        try {
            Chunk chunk = chunker.next();
            if (chunk != null) {
                ahead.offer(chunk);
                return;
            }
        } catch (MissingTableException gone) {
            handler.gone(chunker.selection().name());
        }
        chunkers.remove();
    }

    private static void discard(ReadAhead ahead) {
        for (ReadAhead.Job job = ahead.take(); job != null; job = ahead.take()) {
            job.await();
        }
    }

    private void deliver(ReadAhead.Job job, Handler handler) {
        Optional<List<RowBatch>> loaded = job.await();
        throttle.retry(() ->
                loaded.ifPresentOrElse(batches -> handOver(batches, handler), () -> stream(job.chunk(), handler)));
    }

    /** Reads a chunk of any size, as fast as the handler takes it. */
    private void stream(Chunk chunk, Handler handler) {
        RowBatchBuilder batch = new RowBatchBuilder(chunk.selection().request());
        reader.read(chunk, Long.MAX_VALUE, (version, row) -> {
            if (!batch.add(version, row, limits.chunkBytes() / 2) || batch.size() == limits.maxRows()) {
                handOver(batch.take(), handler);
            }
            return true;
        });
        handOver(batch.take(), handler);
    }

    private void handOver(List<RowBatch> batches, Handler handler) {
        for (RowBatch read : batches) {
            // A table in one piece may take hours, during which an outage that has ended must not be shown.
            outages.recovered();
            if (!chunkers.isEmpty()) {
                chunkers.element().observe(read);
            }
            throttle.admit(read.rows().size());
            handler.rows(read);
        }
    }

    /** Ends {@link #run}, and disconnects. Safe from any thread. */
    @Override
    public void close() {
        throttle.stop();
        reader.close();
        ReadAhead ahead = readAhead;
        if (ahead != null) {
            ahead.close();
        }
    }
}
