package io.duckula.postgresql.slot;

import io.duckula.plugin.Finding;
import io.duckula.postgresql.PgCodes;
import io.duckula.postgresql.catalog.PgTable;
import io.duckula.postgresql.connection.PgSession;
import io.duckula.postgresql.connection.PgSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Judges whether a server and a role can be read from. It changes nothing. */
public record ServerCheck(PgSession session) {
    /** Throws the first error among some findings. */
    public static void require(List<Finding> findings) {
        findings.stream().filter(Finding::isError).findFirst().ifPresent(error -> {
            throw error.toException();
        });
    }

    /** What no reader can do without; {@code applicationName} is that of its link. */
    public List<Finding> faults(String applicationName) {
        List<Finding> faults = new ArrayList<>();
        if (!setting("wal_level").equals("logical")) {
            faults.add(Finding.error(
                    PgCodes.SETTING,
                    session + " has wal_level = " + setting("wal_level") + ".",
                    "Run this, and restart the server: ALTER SYSTEM SET wal_level = logical;"));
        }
        // Hosted servers grant replication through a role of their own, which only a login can show.
        if (!session.holds("SELECT bool_or(CASE WHEN rolname = current_user THEN rolreplication OR rolsuper"
                + " ELSE rolname ~ '_replication$' AND pg_has_role(oid, 'USAGE') END) FROM pg_roles")) {
            faults.add(Finding.error(
                    PgCodes.PRIVILEGE,
                    "The role " + session.settings().user() + " may not read the log of " + session + ".",
                    "Run: ALTER ROLE " + role() + " REPLICATION;"));
        }
        List<String> standbys = List.of(
                setting("synchronous_standby_names").toLowerCase(Locale.ROOT).split("[\\s,()\"]+", -1));
        if (standbys.contains("*") || standbys.contains(applicationName)) {
            faults.add(
                    Finding.error(
                            PgCodes.SETTING,
                            "With the synchronous_standby_names of " + session
                                    + ", duckula would count as a standby, and commits would wait for it.",
                            "List the real standbys by name: ALTER SYSTEM SET synchronous_standby_names = 'NAME'; SELECT pg_reload_conf();"));
        }
        return faults;
    }

    /** The faults, and what else an operator should know. */
    public List<Finding> findings(String applicationName) {
        List<Finding> faults = faults(applicationName);
        List<Finding> findings =
                new ArrayList<>(List.of(Finding.ok(session + " answers: version " + setting("server_version") + ".")));
        session.settings().tls().warning("PostgreSQL", session.address()).ifPresent(findings::add);
        findings.addAll(faults);
        if (faults.isEmpty()) {
            session.forReplication(PgSession.APPLICATION).close();
            findings.add(Finding.ok("The role may read the log."));
            findings.add(
                    setting("max_slot_wal_keep_size").equals("-1")
                            ? Finding.warning(
                                    PgCodes.RETENTION,
                                    "Nothing limits the log that " + session + " keeps for a task that is stopped.",
                                    "Choose a size that its disk can spare: ALTER SYSTEM SET max_slot_wal_keep_size = '20GB'; SELECT pg_reload_conf();")
                            : Finding.ok("A slot keeps at most " + setting("max_slot_wal_keep_size") + " of log."));
        }
        return findings;
    }

    /** For a reader that is yet to make its slot. */
    public List<Finding> roomForASlot() {
        int slots = Integer.parseInt(setting("max_replication_slots"));
        return Integer.parseInt(session.text("SELECT count(*) FROM pg_replication_slots")) < slots
                ? List.of()
                : List.of(Finding.error(
                        PgCodes.SETTING,
                        "All " + slots + " replication slots of " + session + " are in use.",
                        "Drop one, or run this and restart the server: ALTER SYSTEM SET max_replication_slots = "
                                + (slots + 10) + "; ALTER SYSTEM SET max_wal_senders = " + (slots + 10) + ";"));
    }

    /** Loads, repairs and look-ups need every row of these tables. */
    public List<Finding> grants(List<PgTable> tables) {
        Set<String> statements = new TreeSet<>(session.column(
                """
                SELECT unnest(array_remove(ARRAY[
                  CASE WHEN NOT has_schema_privilege(n.oid, 'USAGE') THEN format('GRANT USAGE ON SCHEMA %I TO %I;', nspname, current_user) END,
                  CASE WHEN NOT has_table_privilege(c.oid, 'SELECT') THEN format('GRANT SELECT ON %I.%I TO %I;', nspname, relname, current_user) END,
                  CASE WHEN row_security_active(c.oid) THEN format('ALTER ROLE %I BYPASSRLS;', current_user) END], NULL))
                FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = ANY (?::oid[])""", PgSql.array(tables.stream().map(PgTable::oid).toList())));
        return statements.isEmpty()
                ? List.of()
                : List.of(Finding.error(
                        PgCodes.PRIVILEGE,
                        "The role " + session.settings().user() + " cannot read every row of the captured tables.",
                        "Run: " + String.join(" ", statements)));
    }

    private String role() {
        return PgSql.name(session.settings().user());
    }

    private String setting(String name) {
        return session.text("SELECT current_setting(?)", name);
    }
}
