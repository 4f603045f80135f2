package io.duckula.postgresql.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.JobStore;
import io.duckula.common.spec.TaskSpec;
import io.duckula.common.text.Sha256;
import io.duckula.common.zk.StoredJson;
import io.duckula.plugin.FatalException;
import io.duckula.postgresql.PgCodes;
import io.duckula.postgresql.connection.Lsn;
import io.duckula.postgresql.connection.PgIdentity;
import io.duckula.postgresql.connection.PgSession;
import io.duckula.postgresql.slot.Publication;
import io.duckula.postgresql.slot.Publishing;
import io.duckula.postgresql.slot.ServerCheck;
import io.duckula.postgresql.slot.Slot;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one task reads through: its slot and its publication, whether it makes them or its spec names them.
 *
 * @param ownName that of what it makes, and of its link
 */
public record TaskSlot(TaskSpec task, String ownName) {
    /** It is stored before anything is made, so that nothing is left behind. */
    private static final String ENTRY = "replication";

    private static final StoredJson<Made> FORM = new StoredJson<>(Made.class, 1);
    private static final int LONGEST_ID = 40;

    /** What a task has made on a server, or was about to. */
    record Made(String name, PgIdentity identity) {}

    /** Tasks of one id in two installations differ by their scopes. One that is restored into another keeps its name. */
    public static TaskSlot of(TaskSpec task, String scope, JobStore stored) {
        Made made = made(stored);
        if (made != null) {
            return new TaskSlot(task, made.name);
        }
        String id = task.id().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
        return new TaskSlot(
                task,
                "duckula_" + id.substring(0, Math.min(LONGEST_ID, id.length())) + "_"
                        + Sha256.hex(scope + "/" + task.id(), Integer.BYTES));
    }

    boolean ownsSlot() {
        return task.slot() == null;
    }

    Slot slot(PgSession session) {
        return new Slot(session, requireNonNullElse(task.slot(), ownName));
    }

    Publishing publishing() {
        QueriedTables queried = new QueriedTables(task);
        return new Publishing(
                requireNonNullElse(task.publication(), ownName),
                task.publication() == null,
                table -> task.rules().match(table) != null || queried.isQueried(table),
                task.sync().skipsKeyless());
    }

    /** Judges the server and the tables, and only then has the publication send them. */
    Publishing.View publish(PgSession session, JobContext context) {
        ServerCheck server = new ServerCheck(session);
        ServerCheck.require(server.faults(ownName));
        Publishing publishing = publishing();
        Publishing.View view = publishing.look(session);
        ServerCheck.require(server.grants(view.tables()));
        note(session, context);
        // A publication that exists may hold a table that has become unfit, whose writes fail until it is taken out.
        view = view.publication() == null ? view : publishing.update(session, view);
        ServerCheck.require(publishing.faults(session, view));
        return view.publication() == null ? publishing.update(session, view) : view;
    }

    /** It also drops what the spec has since replaced by a name. */
    private void note(PgSession session, JobContext context) {
        Made before = made(context.store());
        Made now = new Made(ownName, session.identity());
        if (before != null && !before.identity.isSameDatabase(now.identity)) {
            context.warn(
                    "slot-left",
                    "The task may have left the slot " + before.name + " on its former server (" + before.identity
                            + "), which then keeps its log for ever.",
                    "If that server still exists, run there: " + cleanUp(before.name));
        }
        if (!now.equals(before)) {
            context.store().write(Map.of(ENTRY, FORM.write(now)), List.of());
        }
        if (!ownsSlot() && !ownName.equals(task.slot())) {
            new Slot(session, ownName).drop();
        }
        if (task.publication() != null && !ownName.equals(task.publication())) {
            new Publication(session, ownName).drop();
        }
    }

    /** Makes the task's own slot anew, and returns its position. */
    long recreate(PgSession session) {
        Slot slot = slot(session);
        slot.endReader(ownName);
        slot.drop();
        ServerCheck.require(new ServerCheck(session).roomForASlot());
        return slot.create(false);
    }

    /** Why the slot or the publication cannot give all changes after a checkpoint; null if they can. {@code lsn} is where to read on. */
    @Nullable
    String gap(PgSession session, WalCheckpoint checkpoint, long lsn) {
        Slot slot = slot(session);
        Slot.State state = slot.state().filter(Slot.State::suitable).orElse(null);
        if (state == null) {
            return session + " no longer has the slot " + slot.name() + ".";
        }
        if (state.lost()) {
            return session + " has removed log that the slot " + slot.name()
                    + " needs, as its max_slot_wal_keep_size allows.";
        }
        // Asked for an earlier position than its own, a slot starts later without a word.
        if (state.confirmed() == 0 || state.confirmed() > lsn) {
            return "The slot " + slot.name() + " has been moved on to " + Lsn.text(state.confirmed())
                    + ", past the task's position " + Lsn.text(lsn) + ".";
        }
        String publication = publishing().name();
        return new Publication(session, publication)
                        .state()
                        .filter(now -> now.oid() == checkpoint.publication())
                        .isPresent()
                ? null
                : "The publication " + publication + " is not the one that the task has read through.";
    }

    static boolean hasBegun(JobStore store) {
        return made(store) != null;
    }

    /** Drops what the task has made. */
    void release(PgSession session, JobStore store) {
        Made made = requireNonNull(made(store));
        if (!made.identity.system().equals(session.identity().system())) {
            throw new FatalException(
                    PgCodes.OTHER_SERVER,
                    session + " is not the server on which the task has run.",
                    "Point the instance at that server.");
        }
        if (!made.name.equals(task.slot())) {
            Slot slot = new Slot(session, made.name);
            slot.endReader(made.name);
            slot.drop();
        }
        if (!made.name.equals(task.publication())) {
            new Publication(session, made.name).drop();
        }
    }

    static String cleanUp(String name) {
        return "SELECT pg_drop_replication_slot('" + name + "'); DROP PUBLICATION IF EXISTS " + name + ";";
    }

    private static @Nullable Made made(JobStore store) {
        byte[] stored = store.read(ENTRY);
        return stored == null ? null : FORM.read(stored, "what a task has made on its source");
    }
}
