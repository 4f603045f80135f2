package io.duckula.jdbc;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.change.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Writes rows in their order, within one transaction. Neighbours share a statement, and statements a round trip. One trip runs on another thread while the next is written. Close it before the session is used otherwise. */
final class BatchWriter implements AutoCloseable {
    private static final int ROWS_PER_STATEMENT = 200;
    private static final int VALUES_PER_TRIP = 8_000;
    private static final int BYTES_PER_TRIP = 512 << 10;

    private final JdbcSession session;
    private final Executor background;
    private final List<Row> run = new ArrayList<>();
    private final Set<Object> keysInRun = new HashSet<>();
    private @Nullable TableMapping mapping;

    /** The columns that the run writes; empty if it deletes. */
    private List<ColumnMapping> fields = List.of();

    private Sql pending = new Sql();

    private CompletableFuture<?> running = CompletableFuture.completedFuture(null);

    BatchWriter(JdbcSession session, Executor background) {
        this.background = background;
        this.session = session;
    }

    void upsert(TableMapping table, Row row) {
        table.requireKey(row);
        List<String> key = table.keyTexts(row);
        if (keysInRun.contains(key)) {
            endRun();
        }
        add(table, table.presentIn(row), row);
        keysInRun.add(key);
    }

    void delete(TableMapping table, Row row) {
        table.requireKey(row);
        add(table, List.of(), row);
    }

    @SuppressWarnings("ReferenceEquality") // Each version of a table has one mapping, and comparing them is slow.
    private void add(TableMapping table, List<ColumnMapping> written, Row row) {
        boolean fits = table == mapping && (written == fields || written.equals(fields));
        if (!fits || run.size() == ROWS_PER_STATEMENT || run.size() * fields.size() >= VALUES_PER_TRIP) {
            endRun();
        }
        mapping = table;
        fields = written;
        run.add(row);
    }

    private void endRun() {
        if (run.isEmpty()) {
            return;
        }
        if (fields.isEmpty()) {
            session.dialect().delete(pending, requireNonNull(mapping), run);
        } else {
            session.dialect().upsert(pending, requireNonNull(mapping), fields, run);
        }
        boolean wasFull = run.size() == ROWS_PER_STATEMENT;
        run.clear();
        keysInRun.clear();
        if ((wasFull && running.isDone())
                || pending.bytes() >= BYTES_PER_TRIP
                || pending.values().size() >= VALUES_PER_TRIP) {
            Sql full = take();
            running = CompletableFuture.runAsync(() -> session.execute(full), background);
        }
    }

    /** Runs all that was added, without committing. */
    void flush() {
        endRun();
        Sql last = take();
        if (!last.isEmpty()) {
            session.execute(last);
        }
    }

    /** What is pending, once the trip before it has succeeded. */
    private Sql take() {
        try {
            running.join();
        } catch (CompletionException failed) {
            throw failed.getCause() instanceof RuntimeException cause ? cause : failed;
        }
        Sql taken = pending;
        pending = new Sql();
        return taken;
    }

    /** Waits for a trip that is under way, whose failure no longer matters. */
    @Override
    public void close() {
        running.exceptionally(failure -> null).join();
    }
}
