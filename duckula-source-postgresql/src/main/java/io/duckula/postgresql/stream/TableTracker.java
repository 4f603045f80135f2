package io.duckula.postgresql.stream;

import static java.util.Objects.requireNonNullElse;

import io.duckula.common.job.JobContext;
import io.duckula.common.pipeline.TrackedDdl;
import io.duckula.common.request.Cause;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import io.duckula.postgresql.catalog.PgTable;
import io.duckula.postgresql.connection.PgSql;
import io.duckula.postgresql.stream.WatchedTables.Announced;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds DDL, which PostgreSQL does not log. The stream describes a table before its next row, and a task also looks at the catalog.
 * Whichever shows a change first gives its event. The reader's thread uses it.
 */
public final class TableTracker {
    /** Takes the events. */
    interface Events {
        void ddl(Table table, SchemaChange change);
    }

    private final Rules rules;
    private final ZoneId zone;
    private final JobContext context;
    private final Function<TableName, List<Cause>> dependents;
    private final Map<Long, Announced> announced = new HashMap<>();
    private @Nullable WatchedTables watched;
    private boolean announcedSince;
    private Map<Long, WatchedTables.Entry> watchedByOid = Map.of();

    /**
     * @param watched null for a reader that does not look at the catalog
     * @param dependents gives the causes that any change in a table is for other tables
     */
    public TableTracker(
            Rules rules,
            ZoneId zone,
            JobContext context,
            @Nullable WatchedTables watched,
            Function<TableName, List<Cause>> dependents) {
        this.rules = rules;
        this.zone = zone;
        this.context = context;
        this.dependents = dependents;
        this.watched = watched;
        if (watched != null) {
            watchedByOid = watched.byOid();
            watchedByOid.forEach((oid, entry) -> announced.put(oid, new Announced(oid, entry.table(), 0)));
            requireNonNullElse(watched.ahead(), List.<Announced>of())
                    .forEach(table -> announced.put(table.oid(), table));
        }
    }

    @Nullable
    WatchedTables watched() {
        if (announcedSince && watched != null) {
            List<Announced> ahead = announced.values().stream()
                    .filter(each ->
                            captured(each.table()) != null && !each.table().equals(lastSeen(each.oid())))
                    .toList();
            watched = new WatchedTables(watched.entries(), watched.highestOid(), ahead.isEmpty() ? null : ahead);
            announcedSince = false;
        }
        return watched;
    }

    /** The table as the last look that the stream has passed found it; null if it was not seen. */
    @Nullable
    PgTable lastSeen(long oid) {
        WatchedTables.Entry entry = watchedByOid.get(oid);
        return entry == null ? null : entry.table();
    }

    /** The table as plugins see it; null if it is not captured. */
    @Nullable
    Table captured(PgTable table) {
        Rule rule = rules.match(table.name());
        return rule == null ? null : table.toTable(table.name(), rule, zone);
    }

    List<Cause> dependentsOf(TableName table) {
        return dependents.apply(table);
    }

    /** Takes a table as it was at a position, under the oid of the relation that has the rows. */
    void announce(long oid, PgTable now, long lsn, Events events) {
        Announced earlier = announced.put(oid, new Announced(oid, now, lsn));
        Table table = captured(now);
        announcedSince |= (table != null && earlier == null)
                || (earlier != null && !earlier.table().equals(now));
        if (earlier == null) {
            if (watched != null && table != null) {
                events.ddl(table, creation(now));
            }
            return;
        }
        PgTable old = earlier.table();
        if (!old.name().equals(now.name())) {
            rename(old, now, events);
        }
        ColumnChanges changes = new ColumnChanges(old, now);
        if (table != null && !changes.isEmpty()) {
            events.ddl(
                    table,
                    new TrackedDdl(
                            SchemaChange.Kind.ALTER,
                            changes.sql(),
                            null,
                            old.toTable(now.name(), table.rule(), zone),
                            table,
                            null,
                            changes.renamed()));
        }
    }

    private static SchemaChange creation(PgTable table) {
        return SchemaChange.of(
                SchemaChange.Kind.CREATE,
                table.columns().stream()
                        .map(column ->
                                PgSql.name(column.name()) + " " + column.type().declared())
                        .collect(Collectors.joining(", ", "CREATE TABLE " + PgSql.name(table.name()) + " (", ")")),
                null);
    }

    /** A name that another table has taken since must not be announced as gone. */
    private void rename(PgTable old, PgTable now, Events events) {
        Table from = captured(old);
        Table to = captured(now);
        if (from != null && !isTaken(old.name())) {
            Table renamed = to != null ? to : now.toTable(now.name(), Rule.of(Map.of()), zone);
            events.ddl(
                    from,
                    SchemaChange.of(
                            SchemaChange.Kind.RENAME,
                            "ALTER TABLE " + PgSql.name(old.name()) + " RENAME TO "
                                    + PgSql.name(now.name().table()),
                            renamed));
        } else if (to != null) {
            events.ddl(to, creation(now));
        }
        raise(UnloggedChanges.cause("rename", old.name(), Cause.Effect.REMOVED, "was renamed to " + now.name()));
        raise(UnloggedChanges.cause("rename", now.name(), Cause.Effect.WRITTEN, "is the new name of " + old.name()));
    }

    private boolean isTaken(TableName name) {
        return announced.values().stream().anyMatch(each -> each.table().name().equals(name));
    }

    void truncated(Table table, Events events) {
        TableName name = TableName.of(table);
        events.ddl(table, SchemaChange.of(SchemaChange.Kind.TRUNCATE, "TRUNCATE TABLE " + PgSql.name(name), null));
        raise(UnloggedChanges.cause("truncate", name, Cause.Effect.REMOVED, "was truncated and lost all its rows"));
    }

    void partitionTruncated(TableName table) {
        raise(UnloggedChanges.cause("partition", table, Cause.Effect.REMOVED, "has had a partition truncated"));
    }

    /** Takes in a look that the stream has passed. What the stream has shown since that look began is newer, and stays. */
    void pass(WatchedTables.Sighting sighting, Events events) {
        Map<Long, WatchedTables.Entry> now = sighting.tables().byOid();
        for (Map.Entry<Long, Announced> known : List.copyOf(announced.entrySet())) {
            if (!now.containsKey(known.getKey()) && known.getValue().lsn() < sighting.after()) {
                drop(known.getKey(), known.getValue().table(), events);
            }
        }
        now.forEach((oid, entry) -> {
            Announced known = announced.get(oid);
            // A table that cannot be published is in mid-migration, or is about to stop the task.
            if (entry.table().flaw() == null
                    && (known == null
                            || (known.lsn() < sighting.after() && !known.table().equals(entry.table())))) {
                announce(oid, entry.table(), 0, events);
            }
            UnloggedChanges.between(
                            watchedByOid.get(oid), entry, sighting.complete().contains(oid))
                    .ifPresent(this::raise);
        });
        watched = sighting.tables();
        watchedByOid = now;
        announcedSince = true;
    }

    private void drop(long oid, PgTable gone, Events events) {
        if (captured(gone) == null && dependents.apply(gone.name()).isEmpty() && !watchedByOid.containsKey(oid)) {
            // No look lists a table that is not wanted, and its name is needed should it be renamed.
            return;
        }
        announced.remove(oid);
        Table table = captured(PgTable.named(oid, gone.name()));
        if (table != null && !isTaken(gone.name())) {
            events.ddl(table, SchemaChange.of(SchemaChange.Kind.DROP, "DROP TABLE " + PgSql.name(gone.name()), null));
        }
        raise(UnloggedChanges.cause(
                "drop", gone.name(), Cause.Effect.REMOVED, "was dropped, or is no longer a table of that name"));
    }

    private void raise(Cause cause) {
        TableName name = cause.tables().get(0);
        if (rules.match(name) != null) {
            context.drifted(cause);
        }
        dependents.apply(name).forEach(context::drifted);
    }
}
