package io.duckula.jdbc;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes half of a load's batch on a connection of its own, since one session of MySQL works on one core. The rows were read, so their order does not matter. It is only tried: after a failure the receiver writes them all itself, and finds the cause. */
final class SecondWriter implements AutoCloseable {
    private static final int FEWEST_ROWS = 1_000;
    private static final int PASSED_OVER_AFTER_A_FAILURE = 200;

    private final Supplier<JdbcSession> connect;
    private final Executor threads;
    private volatile @Nullable JdbcSession session;
    private long toPassOver;

    SecondWriter(Supplier<JdbcSession> connect, Executor threads) {
        this.connect = connect;
        this.threads = threads;
    }

    /** Writes and commits the rows, with the first half on the given session. It returns false if some may be unwritten. */
    boolean tryToWrite(JdbcSession first, PreparedTable table, List<Change> changes) {
        TableMapping mapping = table.mapping();
        if (toPassOver-- > 0
                || changes.size() < FEWEST_ROWS
                || table.readsBack()
                || !NetWrites.areIndependent(List.of(table))
                || !areDistinctReads(mapping, changes)) {
            return false;
        }
        boolean failed = false;
        int middle = changes.size() / 2;
        CompletableFuture<Void> second = CompletableFuture.runAsync(
                () -> write(session(first.server()), mapping, changes.subList(middle, changes.size())), threads);
        try {
            write(first, mapping, changes.subList(0, middle));
        } catch (BadRowException refused) {
            failed = true;
        } finally {
            failed |= second.handle((done, failure) -> failure != null).join();
        }
        toPassOver = failed ? PASSED_OVER_AFTER_A_FAILURE : 0;
        return !failed;
    }

    private static boolean areDistinctReads(TableMapping mapping, List<Change> changes) {
        Set<List<String>> keys = new HashSet<>();
        for (Change change : changes) {
            mapping.requireKey(change.row());
            if (change.operation() != Operation.READ || !keys.add(mapping.keyTexts(change.row()))) {
                return false;
            }
        }
        return true;
    }

    private JdbcSession session(Server wanted) {
        JdbcSession open = session == null ? connect.get() : session;
        session = open;
        open.renewFence();
        open.commit();
        if (!open.server().identity().equals(wanted.identity())) {
            open.close();
            session = null;
            throw new IllegalStateException("The url has led the second connection to another server");
        }
        return open;
    }

    private void write(JdbcSession on, TableMapping mapping, List<Change> changes) {
        try (BatchWriter script = new BatchWriter(on, threads)) {
            changes.forEach(change -> script.upsert(mapping, change.row()));
            script.flush();
        } catch (RuntimeException e) {
            on.rollBack();
            throw e;
        }
        on.commit();
    }

    @Override
    public void close() {
        JdbcSession open = session;
        if (open != null) {
            open.close();
        }
    }
}
