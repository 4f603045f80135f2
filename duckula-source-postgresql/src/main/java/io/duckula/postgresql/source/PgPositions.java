package io.duckula.postgresql.source;

import static java.util.Objects.requireNonNull;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.Restored;
import io.duckula.common.request.Cause;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.postgresql.PgCodes;
import io.duckula.postgresql.connection.Lsn;
import io.duckula.postgresql.connection.PgSession;
import io.duckula.postgresql.slot.Publishing;
import io.duckula.postgresql.slot.Slot;
import io.duckula.postgresql.stream.WatchedTables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Fixes where a task reads on. The caller holds the task's lock. A cause is stored before the checkpoint that passes it. */
record PgPositions(TaskSlot replication, PgSession session, JobContext context) {
    /** A stored checkpoint with its tables, and how those tables are now. */
    record Start(WalCheckpoint checkpoint, WatchedTables tables) {}

    /** {@code dumps} gives a cause if the target has rows from before the position. */
    Start first(WalSpec from, Function<Publishing.View, Optional<Cause>> dumps) {
        if (replication.ownsSlot() && !(from instanceof WalSpec.Edge || from instanceof WalSpec.Dump)) {
            throw new InvalidInputException(
                    "The task makes its slot at its first start, and PostgreSQL keeps nothing from before that.",
                    "Remove `from`, so that the task loads the rows that exist, or name an earlier `slot`.");
        }
        Publishing.View view = replication.publish(session, context);
        long lsn = replication.ownsSlot()
                ? replication.recreate(session)
                : from.start(replication.slot(session).require().confirmed(), session.flushedLsn());
        dumps.apply(view).ifPresent(context::drifted);
        return store(lsn, lsn, System.currentTimeMillis(), view, WatchedTables.of(view));
    }

    /** Goes on from a checkpoint. Where changes are lost, it repairs if it may, and otherwise throws. */
    Start resume(WalCheckpoint checkpoint) {
        String task = replication.task().id();
        long lsn = checkpoint.resumeIn(session).orElseThrow(() -> checkpoint.notIn(session, task));
        if (Restored.isPending(context.store())) {
            lsn = afterRestore(checkpoint, lsn);
        }
        String gap = replication.gap(session, checkpoint, lsn);
        if (gap != null) {
            Cause lost = Cause.ofAll(
                    "slot-lost",
                    gap + " The changes after " + checkpoint.text() + " cannot be read.",
                    "Run `duckula resync " + task + "`.");
            if (!replication.ownsSlot() || !context.wouldRepair(lost)) {
                throw new FatalException(PgCodes.SLOT_LOST, lost.message(), lost.cure());
            }
            return skip(checkpoint, WalSpec.Edge.NOW, lost);
        }
        Publishing.View view = replication.publish(session, context);
        if (!session.identity().equals(checkpoint.identity())) {
            context.drifted(Cause.ofAll(
                    "failover",
                    "A standby was promoted. Changes that the former primary had sent after " + checkpoint.text()
                            + " may be missing in it.",
                    "Run `duckula resync " + task + "`."));
        }
        return store(lsn, checkpoint.lastCommit(), checkpoint.timeMillis(), view, carriedOver(checkpoint, view, false));
    }

    /** The task has told its slot only of what it had delivered, so nothing is missing up to there but the repairs that were still open. */
    private long afterRestore(WalCheckpoint checkpoint, long lsn) {
        long confirmed = confirmed();

        if (confirmed > lsn) {
            context.drifted(Cause.ofAll(
                    "restored",
                    "The task was restored at " + checkpoint.text() + ", and goes on from " + Lsn.text(confirmed)
                            + ", which it had reached since. Repairs of that time may not have ended.",
                    "If no repair or warning was open when ZooKeeper was lost, clear this warning. Otherwise run `duckula resync "
                            + replication.task().id() + "`."));
        }
        return Math.max(lsn, confirmed);
    }

    /** How far the slot has been told that the task has come; 0 if it cannot be read. */
    private long confirmed() {
        return replication
                .slot(session)
                .state()
                .filter(state -> state.suitable() && !state.lost())
                .map(Slot.State::confirmed)
                .orElse(0L);
    }

    /** An idle task moves its slot on without a commit in the target, so the slot may be the further of the two. */
    void moveToCommit(long lsn) {
        move(new WalSpec.At(Math.max(lsn, confirmed())));
    }

    /** Moves the checkpoint by hand. */
    WalCheckpoint move(WalSpec to) {
        WalCheckpoint old = WalCheckpoint.read(context.store());
        if (old == null) {
            return first(to, view -> Optional.empty()).checkpoint;
        }
        Cause moved = Cause.ofAll(
                "moved",
                "The position was moved on from " + old.text()
                        + ", so the changes in between, if any, were not delivered.",
                "Run `duckula resync " + replication.task().id() + "`.");
        return skip(old, to, moved).checkpoint;
    }

    private Start skip(WalCheckpoint old, WalSpec to, Cause cause) {
        Publishing.View view = replication.publish(session, context);
        boolean afresh = replication.ownsSlot() && to == WalSpec.Edge.NOW;
        long lsn = afresh
                ? Long.MAX_VALUE
                : to.start(replication.slot(session).require().confirmed(), session.flushedLsn());
        if (lsn > old.lsn() || old.resumeIn(session).isEmpty() || replication.gap(session, old, old.lsn()) != null) {
            context.drifted(cause);
            context.storeCauses();
        }
        lsn = afresh ? replication.recreate(session) : lsn;
        boolean sameDatabase = old.identity().isSameDatabase(session.identity());
        Start start = store(
                lsn,
                lsn,
                System.currentTimeMillis(),
                view,
                sameDatabase ? carriedOver(old, view, true) : WatchedTables.of(view));
        replication.slot(session).advance(lsn);
        return start;
    }

    /**
     * The stored tables, against which the next look finds what has happened meanwhile. Those that edited rules have added are loaded
     * for that edit. If all is repaired anyway, only the tables that have gone are still news.
     */
    private WatchedTables carriedOver(WalCheckpoint checkpoint, Publishing.View view, boolean allRepaired) {
        WatchedTables stored = WalCheckpoint.tablesOf(context.store());
        Rules earlier = Rules.parse(checkpoint.rules());
        if (!earlier.equals(replication.task().rules())) {
            context.drifted(Cause.ofAll(
                    "rules",
                    "The rules were edited at " + checkpoint.text()
                            + ". Rows written before then were delivered, or left out, by the old rules.",
                    "If tables were added or sent elsewhere, run `duckula resync "
                            + replication.task().id() + "`."));
        }
        Map<Long, WatchedTables.Entry> tables = stored.byOid();
        for (WatchedTables.Entry now : WatchedTables.of(view).entries()) {
            TableName name = now.table().name();
            WatchedTables.Entry known = tables.get(now.table().oid());
            if (known == null && earlier.match(name) == null) {
                tables.put(now.table().oid(), now);
            } else if (known != null && allRepaired) {
                tables.put(now.table().oid(), new WatchedTables.Entry(known.table(), now.membership()));
            }
        }
        return new WatchedTables(List.copyOf(tables.values()), stored.highestOid(), stored.ahead());
    }

    private Start store(long lsn, long lastCommit, long timeMillis, Publishing.View view, WatchedTables tables) {
        WalCheckpoint checkpoint = new WalCheckpoint(
                session.identity(),
                lsn,
                lastCommit,
                timeMillis,
                requireNonNull(view.publication()).oid(),
                replication.task().rules().text());
        context.storeCauses();
        checkpoint.store(context.store(), tables);
        return new Start(checkpoint, tables);
    }
}
