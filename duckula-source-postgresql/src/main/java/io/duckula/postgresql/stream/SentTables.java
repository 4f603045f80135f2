package io.duckula.postgresql.stream;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.duckula.common.source.LazyConnection;
import io.duckula.plugin.change.Table;
import io.duckula.postgresql.catalog.PgCatalogReader;
import io.duckula.postgresql.catalog.PgColumn;
import io.duckula.postgresql.catalog.PgRow;
import io.duckula.postgresql.catalog.PgTable;
import io.duckula.postgresql.catalog.PgType;
import io.duckula.postgresql.catalog.PgTypes;
import io.duckula.postgresql.connection.PgSession;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a stream, by their oids. A row is read with the latest Relation message before it. The catalog only adds what that
 * does not tell: the types behind the oids, the order of the key, and a partition's root.
 */
final class SentTables {
    private final TableTracker tracker;
    private final LazyConnection<PgSession> catalog;
    private final Map<Long, PgOutput.Relation> described = new HashMap<>();
    private final Map<Long, SentTable> ready = new HashMap<>();

    /** For a domain, the name of the built-in type under it, which still holds once the domain has been dropped. */
    private final Map<Long, String> baseTypes = new HashMap<>();

    SentTables(TableTracker tracker, LazyConnection<PgSession> catalog) {
        this.tracker = tracker;
        this.catalog = catalog;
    }

    void relation(PgOutput.Relation relation) {
        if (!relation.equals(described.put(relation.oid(), relation))) {
            ready.remove(relation.oid());
        }
    }

    void type(long oid, String schema, String name) {
        if (schema.isEmpty()) {
            baseTypes.put(oid, name);
        }
    }

    /** Has each table be described anew, since its key may have changed without a message. */
    void forget() {
        ready.clear();
    }

    /** The table of a row at a position. A change of its definition is announced first. */
    SentTable get(long oid, long lsn, TableTracker.Events events) {
        SentTable table = ready.get(oid);
        if (table == null) {
            PgOutput.Relation relation = described.get(oid);
            if (relation == null) {
                throw PgOutput.unknown("a row of a table that it has not described");
            }
            PgTable definition = define(relation);
            tracker.announce(oid, definition, lsn, events);
            Table captured = tracker.captured(definition);
            table = new SentTable(
                    definition,
                    captured == null ? null : new PgRow.Layout(captured),
                    tracker.dependentsOf(definition.name()));
            ready.put(oid, table);
        }
        return table;
    }

    private PgTable define(PgOutput.Relation relation) {
        PgTable seen = tracker.lastSeen(relation.oid());
        List<String> identity = relation.columns().stream()
                .filter(PgOutput.Attribute::inIdentity)
                .map(PgOutput.Attribute::name)
                .toList();
        boolean current = seen != null
                && seen.full() == relation.full()
                && fits(seen, relation)
                && (relation.full() || Set.copyOf(seen.key()).equals(Set.copyOf(identity)));
        PgTable known = current
                ? requireNonNull(seen)
                : catalog.call(session -> new PgCatalogReader(session).rootOf(relation.oid()))
                        .orElse(requireNonNullElse(seen, PgTable.named(relation.oid(), relation.name())));
        List<PgColumn> columns = fits(known, relation) ? known.columns() : columnsOf(relation, known);
        List<String> names = columns.stream().map(PgColumn::name).toList();
        List<String> key = relation.full() || identity.isEmpty()
                ? names.containsAll(known.key()) ? known.key() : renamedKey(known, seen, names)
                : Set.copyOf(known.key()).equals(Set.copyOf(identity)) ? known.key() : identity;
        // A task's publication sends rows under their root, so one that comes under its own name was no partition then.
        return known.reshaped(
                known.oid() == relation.oid() || tracker.watched() != null ? relation.name() : known.name(),
                columns,
                key,
                relation.full());
    }

    /** The key's columns have been renamed since, so they are found by their earlier names, or else by their places. */
    private static List<String> renamedKey(PgTable known, @Nullable PgTable seen, List<String> names) {
        if (seen != null && names.containsAll(seen.key())) {
            return seen.key();
        }
        return names.size() == known.columns().size()
                ? known.key().stream()
                        .map(known.columnNames()::indexOf)
                        .map(names::get)
                        .toList()
                : List.of();
    }

    private static boolean fits(PgTable table, PgOutput.Relation relation) {
        return table.columns().size() == relation.columns().size()
                && IntStream.range(0, table.columns().size()).allMatch(index -> {
                    PgColumn column = table.columns().get(index);
                    PgOutput.Attribute sent = relation.columns().get(index);
                    return column.name().equals(sent.name())
                            && column.declared().equals(sent.type());
                });
    }

    private List<PgColumn> columnsOf(PgOutput.Relation relation, PgTable known) {
        return catalog.call(session -> {
            Function<PgTypes.Reference, PgType> types = new PgTypes(session)
                    .resolve(relation.columns().stream()
                            .map(PgOutput.Attribute::type)
                            .toList());
            List<PgColumn> columns = new ArrayList<>();
            for (PgOutput.Attribute sent : relation.columns()) {
                PgColumn same = known.column(sent.name());
                PgType type = types.apply(sent.type());
                columns.add(new PgColumn(
                        0,
                        sent.name(),
                        sent.type(),
                        type.declared().isEmpty() ? baseOf(session, type) : type,
                        0,
                        same == null || same.nullable(),
                        same != null && same.generated(),
                        false,
                        0));
            }
            return columns;
        });
    }

    private PgType baseOf(PgSession session, PgType dropped) {
        String oid = session.text(
                "SELECT oid FROM pg_type WHERE typnamespace = 'pg_catalog'::regnamespace AND typname = ?",
                baseTypes.getOrDefault(dropped.oid(), ""));
        if (oid.isEmpty()) {
            return dropped;
        }
        PgTypes.Reference base = new PgTypes.Reference(Long.parseLong(oid), -1);
        return new PgTypes(session).resolve(List.of(base)).apply(base);
    }
}
