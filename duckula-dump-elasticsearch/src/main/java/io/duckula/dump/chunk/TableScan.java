package io.duckula.dump.chunk;

import io.duckula.common.job.JobContext;
import io.duckula.common.mysql.read.MissingTableException;
import io.duckula.common.mysql.read.SourceReader;
import io.duckula.common.mysql.read.TableRequest;
import io.duckula.common.mysql.schema.TableName;
import io.duckula.plugin.RetriableException;
import java.time.Duration;
import java.time.Instant;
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
        void rows(Piece piece);

        /** Says that every row up to here was handed over, so that a later scan may start from this cursor. */
        default void reached(Cursor cursor) {}
    }

    private final SourceReader reader;
    private final ScanLimits limits;
    private final JobContext context;
    private final Pacer pacer;
    private final Deque<Chunker> chunkers = new ArrayDeque<>();
    private volatile @Nullable ReadAhead readAhead;

    /** Reads over connections of its own, like that of {@code source}. */
    public TableScan(SourceReader source, ScanLimits limits, JobContext context) {
        this.reader = source.sibling();
        this.limits = limits;
        this.context = context;
        this.pacer = new Pacer(context, limits.rowsPerSecond());
    }

    /** For a handler that has waits of its own, which should end with the scan. */
    public Pacer pacer() {
        return pacer;
    }

    /**
     * Reads the tables in the order of their names. A table that has gone raises a warning.
     *
     * @param from where an earlier scan came to, or null
     * @throws CancellationException if the scan is closed
     */
    public void run(List<TableSelection> tables, @Nullable Cursor from, Handler handler) {
        try (ReadAhead ahead = new ReadAhead(reader, limits, context.jobName())) {
            readAhead = ahead;
            plan(tables, from);
            for (ReadAhead.Job job = next(ahead); job != null; job = next(ahead)) {
                TableName name = job.chunk().selection().name();
                try {
                    deliver(job, handler);
                    handler.reached(job.chunk().end());
                } catch (MissingTableException gone) {
                    warnGone(name);
                } catch (Chunk.KeyChangedException changed) {
                    discard(ahead);
                    plan(tables, Cursor.startOf(name));
                }
            }
        }
    }

    private void plan(List<TableSelection> tables, @Nullable Cursor from) {
        chunkers.clear();
        tables.stream()
                .filter(table -> from == null || TableSelection.ORDER.compare(table.name(), from.table()) >= 0)
                .sorted(Comparator.comparing(TableSelection::name, TableSelection.ORDER))
                .forEach(table -> chunkers.add(new Chunker(
                        table,
                        from != null && from.table().equals(table.name()) ? from : Cursor.startOf(table.name()),
                        reader,
                        limits)));
    }

    private ReadAhead.@Nullable Job next(ReadAhead ahead) {
        pacer.pause(Duration.ZERO);
        while (ahead.hasRoom() && !chunkers.isEmpty()) {
            pacer.persist(() -> divide(chunkers.element(), ahead));
        }
        return ahead.take();
    }

    private void divide(Chunker chunker, ReadAhead ahead) {
        try {
            Chunk chunk = chunker.next();
            if (chunk != null) {
                ahead.offer(chunk);
                return;
            }
        } catch (MissingTableException gone) {
            warnGone(chunker.selection().name());
        }
        chunkers.remove();
    }

    private static void discard(ReadAhead ahead) {
        for (ReadAhead.Job job = ahead.take(); job != null; job = ahead.take()) {
            job.await();
        }
    }

    private void deliver(ReadAhead.Job job, Handler handler) {
        Optional<List<Piece>> loaded = job.await();
        pacer.persist(
                () -> loaded.ifPresentOrElse(pieces -> handOver(pieces, handler), () -> stream(job.chunk(), handler)));
    }

    /** Reads a chunk of any size, at the pace of the handler. */
    private void stream(Chunk chunk, Handler handler) {
        TableRequest request = chunk.selection().request();
        Instant readAt = Instant.now();
        List<Piece> rest = reader.read(request, chunk::range, read -> {
            PieceCutter cutter = new PieceCutter(request, read, readAt);
            read.forEach(chunk.tail(), row -> {
                if (!cutter.add(row, limits.chunkBytes() / 2) || cutter.size() == limits.maxRows()) {
                    handOver(cutter.cut(), handler);
                }
            });
            return cutter.cut();
        });
        handOver(rest, handler);
    }

    private void handOver(List<Piece> pieces, Handler handler) {
        for (Piece piece : pieces) {
            // A table in one piece may take hours, during which an outage that has ended must not be shown.
            context.recovered();
            if (!chunkers.isEmpty()) {
                chunkers.element().observe(piece);
            }
            pacer.admit(piece.rows().size());
            handler.rows(piece);
        }
    }

    private void warnGone(TableName name) {
        context.warn(
                "gone:" + name,
                "The table " + name + " was dropped or renamed before all of it was read.",
                "If its rows are wanted under another name, dump that table.");
    }

    /** Ends {@link #run}, and disconnects. Safe from any thread. */
    @Override
    public void close() {
        pacer.stop();
        reader.close();
        ReadAhead ahead = readAhead;
        if (ahead != null) {
            ahead.close();
        }
    }
}
