package io.duckula.dump.repair;

import static java.util.Objects.requireNonNull;

import io.duckula.common.pipeline.MergePiece;
import io.duckula.common.source.read.Lookup;
import io.duckula.common.source.read.MissingTableException;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.SnapshotRow;
import io.duckula.common.source.read.TableRequest;
import io.duckula.common.source.read.TableSelection;
import io.duckula.dump.chunk.RowBatch;
import io.duckula.dump.chunk.Throttle;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Offers rows that were read again to the stream's {@link Merger}, and reads those again that it discards. The request's thread
 * uses it.
 */
public final class MergedWriter implements AutoCloseable {
    /** A live change waits behind at most one piece, so they are small. */
    private static final int PIECE_ROWS = 2000;

    private static final long PIECE_BYTES = 1 << 20;

    /** No more is read while this many wait, so a stream that lags holds the reading back. */
    private static final int MOST_PENDING = 6;

    private static final long MOST_PENDING_BYTES =
            Math.min(6 << 20, Runtime.getRuntime().maxMemory() / 32);
    private static final int KEYS_PER_LOOKUP = 500;

    /** Rows were discarded, and cannot be looked up by their key. */
    static final class TableOutdatedException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** {@code then} runs once the piece, if there is one, and all before it are in the target. */
    private record Pending(
            @Nullable MergePiece piece, @Nullable RowBatch rows, long bytes, Runnable then) {}

    private final RequestRun run;
    private final Feed feed;
    private final SnapshotReader reader;
    private final Throttle throttle;
    private final MergePiece.Refusals refusals;
    private final Deque<Pending> pending = new ArrayDeque<>();
    private long pendingBytes;

    public MergedWriter(RequestRun run, Feed feed) {
        this.run = run;
        this.feed = feed;
        this.reader = feed.source().get();
        this.throttle = new Throttle(run, 0);
        this.refusals = run.refusals(feed.parking());
        run.onStop(this::close);
    }

    public SnapshotReader reader() {
        return reader;
    }

    /** Runs a step again and again while it fails retriably. */
    public <T> T retry(Supplier<T> step) {
        List<T> result = new ArrayList<>(1);
        throttle.retry(() -> result.add(step.get()));
        return result.get(0);
    }

    /** Waits until all that the source has logged by now is in the target. */
    public void catchUp() {
        run.merge(MergePiece.barrier(retry(reader::version)));
    }

    /** Sends the rows of one read, whose version must have been taken while the merger was open. */
    void write(RowBatch batch, long version) {
        long high = retry(reader::version);
        List<SnapshotRow> rows = batch.rows();
        for (int from = 0, to = 0; from < rows.size(); from = to) {
            long bytes = 0;
            while (to < rows.size() && to - from < PIECE_ROWS && bytes < PIECE_BYTES) {
                bytes += rows.get(to++).sizeBytes();
            }
            RowBatch part =
                    new RowBatch(batch.request(), batch.version(), batch.readAt(), List.copyOf(rows.subList(from, to)));
            awaitPending(MOST_PENDING - 1, Math.max(0, MOST_PENDING_BYTES - bytes));
            MergePiece piece = pieceOf(part, version, high);
            run.merger().offer(piece);
            pending.add(new Pending(piece, part, bytes, () -> {}));
            pendingBytes += bytes;
        }
    }

    /** Runs an action, on this thread, once all that was written so far is in the target. */
    void afterwards(Runnable action) {
        pending.add(new Pending(null, null, 0, action));
        while (!pending.isEmpty() && isDone(pending.element())) {
            finishOldest();
        }
    }

    /** Forgets what is pending, after a {@link TableOutdatedException}. What it has offered may still be merged, which does no harm. */
    void reset() {
        pending.clear();
        pendingBytes = 0;
    }

    /** Waits until all that was written is in the target. */
    void settle() {
        awaitPending(0, 0);
    }

    /** As {@link Repairer#whileCurrent}. */
    boolean whileCurrent(long low, Consumer<Predicate<Row>> action) {
        return run.merge(MergePiece.ofAction(low, retry(reader::version), action));
    }

    private MergePiece pieceOf(RowBatch batch, long version, long high) {
        Origin origin = Origin.of(batch.readAt().toEpochMilli(), "", "");
        List<Change> changes = new ArrayList<>(batch.rows().size());
        batch.rows().forEach(row -> changes.add(Change.of(Operation.READ, null, row, origin, version)));
        // Nothing replaces a row without a key, and it cannot be read again, so it is sent whatever the stream has
        // done.
        boolean keyless = batch.rows().get(0).table().key().isEmpty()
                && Stream.of("key", "splitkey").noneMatch(batch.request().rule().items()::containsKey);
        return MergePiece.ofRows(
                keyless ? Long.MAX_VALUE : batch.version(),
                high,
                new MergePiece.Rows(batch.request().name(), changes, batch.sizeBytes(), feed.stages(), refusals));
    }

    private void awaitPending(int most, long mostBytes) {
        while (pending.size() > most || pendingBytes > mostBytes) {
            run.await(() -> isDone(pending.element()));
            finishOldest();
        }
    }

    private static boolean isDone(Pending oldest) {
        return oldest.piece == null || oldest.piece.state() != MergePiece.State.PENDING;
    }

    private void finishOldest() {
        Pending oldest = pending.remove();
        pendingBytes -= oldest.bytes;
        if (oldest.piece != null && oldest.piece.state() == MergePiece.State.DISCARDED) {
            RowBatch rows = requireNonNull(oldest.rows);
            for (int from = 0; from < rows.rows().size(); from += KEYS_PER_LOOKUP) {
                readAgain(
                        rows.request(),
                        rows.rows().subList(from, Math.min(rows.rows().size(), from + KEYS_PER_LOOKUP)));
            }
        }
        oldest.then.run();
    }

    /**
     * A row that has come or gone since the first read is in the log, or has a cause of its own. Rows that cannot be looked up
     * have the scan start again where it was last safe.
     */
    private void readAgain(TableRequest table, List<SnapshotRow> keys) {
        try {
            boolean delivered;
            do {
                Lookup lookup = retry(() -> reader.find(TableSelection.allRows(table), keys));
                RowBatch found = new RowBatch(
                        table,
                        lookup.version(),
                        run.now(),
                        lookup.rows().stream().filter(Objects::nonNull).toList());
                delivered =
                        found.rows().isEmpty() || run.merge(pieceOf(found, lookup.version(), retry(reader::version)));
            } while (!delivered);
        } catch (MissingTableException dropped) {
            run.note("The table " + table.name() + " was dropped or renamed before all of it was read.");
        } catch (BadRowException noKey) {
            throw new TableOutdatedException();
        }
    }

    /** Safe from any thread. */
    @Override
    public void close() {
        throttle.stop();
        reader.close();
    }
}
