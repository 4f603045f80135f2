package io.duckula.postgresql.stream;

import static java.util.Objects.requireNonNullElse;

import io.duckula.common.job.JobContext;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.request.Cause;
import io.duckula.common.source.LazyConnection;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.postgresql.catalog.PgRow;
import io.duckula.postgresql.connection.PgSession;
import io.duckula.postgresql.connection.ReplicationLink;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a slot's messages into changes. The server sends only committed transactions, in the order of their commits, so rows go on as
 * they arrive, however large their transaction is. It outlasts a link, and the next one goes on where that broke off.
 */
public final class WalReader {
    /** The versions that each byte of the log gives. A commit record has more than 32 bytes, which is the room of one transaction. */
    public static final long VERSIONS_PER_BYTE = 4096;

    private static final long LAST_IN_TRANSACTION = 32 * VERSIONS_PER_BYTE - 2;
    private static final long BACKLOG_MILLIS = 500;
    private static final int CHANGE_BYTES = 200;

    /** What a task adds to the reading. */
    public interface Hooks {
        Hooks NONE = new Hooks() {};

        /** The first version at a position, or {@link Change#NO_VERSION}. */
        default long versionAt(long lsn) {
            return Change.NO_VERSION;
        }

        /** Is called before the first change of a transaction. */
        default void beforeTransaction(long xid) {}

        /** A look at the catalog that lies before this position, once only; or null. */
        default WatchedTables.@Nullable Sighting sightingBefore(long lsn) {
            return null;
        }
    }

    /** Where to end: at a position, or before the first commit after a time. */
    public record End(long lsn, long timeMillis) {
        public static final End NEVER = new End(Long.MAX_VALUE, Long.MAX_VALUE);
    }

    private final TableTracker tracker;
    private final SentTables tables;
    private final Hooks hooks;
    private final End end;
    private final JobContext context;
    private final ChangeSink<WalPosition> sink;
    private final TableTracker.Events beforeRow =
            (table, ddl) -> emit(Change.ofDdl(table, ddl, origin(), version() & ~1L), 0);
    private final Set<Cause> causes = new HashSet<>();
    private volatile WalPosition position;

    /** The transaction that is being read, or was when a link broke. */
    private WalOrigin transaction = new WalOrigin(0, -1, 0);

    private boolean inTransaction;
    private long firstVersion;
    private long index;
    private long done;
    private @Nullable Change held;
    private int heldBytes;

    public WalReader(
            WalPosition start,
            End end,
            TableTracker tracker,
            LazyConnection<PgSession> catalog,
            Hooks hooks,
            JobContext context,
            ChangeSink<WalPosition> sink) {
        this.position = start;
        this.end = end;
        this.tracker = tracker;
        this.tables = new SentTables(tracker, catalog);
        this.hooks = hooks;
        this.context = context;
        this.sink = sink;
    }

    /** The end of the last transaction that was read whole. Safe from any thread. */
    public WalPosition position() {
        return position;
    }

    /** Returns at the end, and throws when the link breaks. {@code onAnswer} is called once the server has sent something. */
    public void read(ReplicationLink link, Runnable onAnswer) {
        // A link that broke in a transaction has left it open, and no position may come before its end.
        if (!inTransaction) {
            reach(position.lsn(), position.lastCommit(), position.timeMillis());
        }
        for (boolean first = true; position.lsn() < end.lsn; first = false) {
            PgOutput message = new PgOutput(link.next());
            if (first) {
                onAnswer.run();
            }
            if (!(message.letter() == 'k' ? keepalive(message) : data(message, link))) {
                return;
            }
            if (!inTransaction) {
                link.received(position.lsn());
            }
        }
    }

    /** Between transactions, it says that all before its position has been sent. That is how an idle task lets the log go. */
    private boolean keepalive(PgOutput message) {
        long lsn = message.int64();
        long now = message.timeMillis();
        if (!inTransaction) {
            reach(Math.max(lsn, position.lsn()), position.lastCommit(), now);
        }
        return true;
    }

    private boolean data(PgOutput message, ReplicationLink link) {
        message.int64();
        message.int64();
        long sentAt = message.timeMillis();
        char type = message.letter();
        switch (type) {
            case 'B' -> {
                long lsn = message.int64();
                WalOrigin begun = new WalOrigin(message.timeMillis(), lsn, message.unsigned32());
                if (lsn >= end.lsn || begun.commitTimeMillis() > end.timeMillis) {
                    return false;
                }
                link.setBehind(sentAt - begun.commitTimeMillis() > BACKLOG_MILLIS);
                begin(begun);
            }
            case 'C' -> commit(message);
            case 'R' -> tables.relation(message.relation());
            case 'Y' -> tables.type(message.unsigned32(), message.string(), message.string());
            case 'I', 'U', 'D', 'T' -> change(type, message);
            // An Origin message names the server that a replicated transaction came from. Its rows count like any
            // others.
            case 'O' -> {}
            default -> throw PgOutput.unknown("a message of the unknown type " + (int) type);
        }
        return true;
    }

    private void begin(WalOrigin begun) {
        done = begun.resumeAt() == transaction.resumeAt() ? done : 0;
        index = 0;
        transaction = begun;
        firstVersion = hooks.versionAt(begun.resumeAt());
        inTransaction = true;
        hooks.beforeTransaction(begun.xid());
    }

    private void change(char type, PgOutput message) {
        if (index == done) {
            if (type == 'T') {
                truncate(message);
            } else {
                SentTable table = tables.get(message.unsigned32(), transaction.resumeAt(), beforeRow);
                causes.addAll(table.dependents());
                if (table.layout() != null) {
                    emit(
                            table.decode(type, message, transaction, version()),
                            message.size() + 2 * Long.BYTES * table.layout().width());
                }
            }
            done++;
        }
        index++;
    }

    /** Without publish_via_partition_root the message names partitions, and their table is empty only if it names all. */
    private void truncate(PgOutput message) {
        long count = message.unsigned32();
        message.letter();
        Map<Long, SentTable> roots = new LinkedHashMap<>();
        Set<Long> named = new HashSet<>();
        for (; count > 0; count--) {
            long oid = message.unsigned32();
            SentTable table = tables.get(oid, transaction.resumeAt(), beforeRow);
            named.add(oid);
            roots.putIfAbsent(table.definition().oid(), table);
            causes.addAll(table.dependents());
        }
        roots.forEach((oid, table) -> {
            PgRow.Layout layout = table.layout();
            if (layout != null
                    && (named.contains(oid)
                            || named.containsAll(
                                    requireNonNullElse(table.definition().partitions(), List.of())))) {
                tracker.truncated(
                        layout.table(),
                        (truncated, ddl) -> emit(Change.ofDdl(truncated, ddl, transaction, version()), 0));
            } else if (layout != null) {
                tracker.partitionTruncated(table.definition().name());
            }
        });
    }

    private Origin origin() {
        return transaction;
    }

    /** A change takes an odd version, which leaves the one below for the removal when its row moves. */
    private long version() {
        return firstVersion == Change.NO_VERSION
                ? firstVersion
                : firstVersion + Math.min(2 * index + 1, LAST_IN_TRANSACTION);
    }

    /** Each change waits for the next message, since the last of a transaction has another position. */
    private void emit(Change change, int bytes) {
        Change earlier = held;
        held = change;
        if (earlier != null) {
            sink.emit(earlier, heldBytes);
        }
        heldBytes = bytes + CHANGE_BYTES;
    }

    private void commit(PgOutput message) {
        message.letter();
        message.int64();
        long lsn = message.int64();
        Change last = held;
        held = null;
        if (last != null) {
            Origin origin = new WalOrigin(transaction.commitTimeMillis(), lsn, transaction.xid());
            SchemaChange ddl = last.schemaChange();
            Change placed = ddl == null
                    ? Change.of(last.operation(), last.before(), last.after(), origin, last.version())
                    : Change.ofDdl(last.table(), ddl, origin, last.version());
            sink.emit(last.needsLookup() ? placed.needingLookup() : placed, heldBytes);
        }
        if (!causes.isEmpty()) {
            causes.forEach(context::drifted);
            causes.clear();
        }
        inTransaction = false;
        reach(lsn, last == null ? position.lastCommit() : lsn, transaction.commitTimeMillis());
    }

    private void reach(long lsn, long lastCommit, long timeMillis) {
        WatchedTables.Sighting sighting = hooks.sightingBefore(lsn);
        if (sighting != null) {
            Origin origin = new WalOrigin(timeMillis, lsn, 0);
            // A read at this very position has seen the change, so its version must be the higher one.
            long version = hooks.versionAt(lsn) - 2;
            tracker.pass(sighting, (table, ddl) -> sink.emit(Change.ofDdl(table, ddl, origin, version), CHANGE_BYTES));
            tables.forget();
        }
        position = new WalPosition(lsn, lastCommit, timeMillis, tracker.watched());
        sink.reached(position);
    }
}
