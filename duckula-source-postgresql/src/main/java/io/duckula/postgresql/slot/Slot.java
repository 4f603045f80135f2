package io.duckula.postgresql.slot;

import io.duckula.common.source.Retention;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.RetriableException;
import io.duckula.postgresql.PgCodes;
import io.duckula.postgresql.connection.Lsn;
import io.duckula.postgresql.connection.PgFailures;
import io.duckula.postgresql.connection.PgSession;
import java.util.Optional;
import java.util.regex.Pattern;

/** A logical replication slot, by its name. */
public record Slot(PgSession session, String name) {
    /** The first release that can keep a slot on a standby. */
    private static final int FAILS_OVER = 17;

    private static final Pattern NAME = Pattern.compile("[a-z0-9_]{1,63}");

    /**
     * A slot as it is now.
     *
     * @param confirmed nothing before this can be read; 0 while the slot is being made
     * @param lost whether the server has removed log that it needs
     * @param suitable whether it sends this database's committed transactions through pgoutput
     */
    public record State(long confirmed, boolean lost, boolean suitable, long retainedBytes) {}

    /** Throws {@link InvalidInputException} unless PostgreSQL allows this name for a slot. */
    public static void checkName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new InvalidInputException(
                    "The slot " + UserInput.quote(name) + " has no valid name.",
                    "Use up to 63 of a-z, 0-9 and '_', as pg_replication_slots shows it.");
        }
    }

    /** Empty if there is no such slot. */
    public Optional<State> state() {
        return session
                .query(
                        """
                        SELECT confirmed_flush_lsn - '0/0', wal_status = 'lost' OR to_jsonb(s) ->> 'invalidation_reason' IS NOT NULL,
                          plugin = 'pgoutput' AND database = current_database() AND NOT two_phase, pg_current_wal_lsn() - restart_lsn
                        FROM pg_replication_slots s WHERE slot_name = ?""",
                        row -> new State(row.getLong(1), row.getBoolean(2), row.getBoolean(3), row.getLong(4)),
                        name)
                .stream()
                .findFirst();
    }

    /** The state of a slot that somebody else has made. It throws if that cannot be read. */
    public State require() {
        State state = state().orElseThrow(() -> new FatalException(
                PgCodes.SLOT,
                session + " has no slot " + name + ".",
                "After its publication exists, run: " + creation()));
        if (!state.suitable) {
            throw new FatalException(
                    PgCodes.SLOT,
                    "The slot " + name
                            + " belongs to another database, has another plugin than pgoutput, or is two-phase.",
                    "Name another, which is made in the instance's database with: SELECT pg_create_logical_replication_slot('NAME', 'pgoutput');");
        }
        if (state.lost) {
            throw new FatalException(
                    PgCodes.SLOT_LOST,
                    session + " has removed log that the slot " + name + " needs.",
                    "Run: SELECT pg_drop_replication_slot('" + name + "'); " + creation());
        }
        return state;
    }

    private String creation() {
        return "SELECT pg_create_logical_replication_slot('" + name + "', 'pgoutput');";
    }

    /** Returns its position. The server first waits for the transactions that are writing, in all of its databases. */
    public long create(boolean temporary) {
        String failover = !temporary && session.majorVersion() >= FAILS_OVER ? ", false, true" : "";
        try {
            return Long.parseLong(session.text(
                    "SELECT lsn - '0/0' FROM pg_create_logical_replication_slot(?, 'pgoutput', " + temporary + failover
                            + ")",
                    name));
        } catch (RetriableException outage) {
            if (!PgFailures.stateOf(outage).equals("55P03")) {
                throw outage;
            }
            throw new RetriableException(
                    PgCodes.WRITER_HOLDS,
                    session + " cannot make a slot while a transaction that has written stays open.",
                    "A job waits for it. To find it, run: SELECT pid, xact_start FROM pg_stat_activity WHERE backend_xid IS NOT NULL;",
                    outage);
        }
    }

    /** Ends the link of a former owner of the task, which may be frozen. It spares any other reader. */
    public void endReader(String applicationName) {
        session.column(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_replication_slots JOIN pg_stat_activity ON pid = active_pid WHERE slot_name = ? AND application_name = ?",
                name,
                applicationName);
    }

    /** Lets the server forget all before a position. */
    public void advance(long lsn) {
        session.column("SELECT pg_replication_slot_advance(?, ?)", name, Lsn.text(lsn));
    }

    /** Does nothing if there is none. */
    public void drop() {
        session.column(
                "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ?", name);
    }

    /**
     * What the slot makes the server keep. SQL does not show the free room of a disk, so the measure is the room that the server was
     * given for its log.
     */
    public Optional<Retention> retention() {
        return state().map(state -> {
            long budget = setting("max_wal_size");
            long limit = setting("max_slot_wal_keep_size");
            String cure = " Start the task or fix what holds it back. If it is no longer wanted, delete it.";
            String keeps =
                    "The slot " + name + " keeps " + (state.retainedBytes >> 20) + " MB of log on " + session + ", ";
            String trouble = null;
            if (limit >= 0 && state.retainedBytes > limit / 2) {
                trouble = keeps + "and is lost at " + (limit >> 20) + " MB." + cure;
            } else if (state.retainedBytes > 2 * budget) {
                trouble = keeps + "more than twice its max_wal_size, and may fill its disk." + cure;
            }
            return new Retention(state.retainedBytes, trouble);
        });
    }

    private long setting(String size) {
        return Long.parseLong(session.text("SELECT pg_size_bytes(current_setting(?))", size));
    }
}
