package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.task.schema.DatabaseState;
import io.duckula.task.schema.MysqlCatalog;
import io.duckula.task.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One statement's work on a catalog, and the effects that it has had so far. */
final class CatalogEdit {
    /** Reasons are stored with the schema history, so they quote only the start of a long statement. */
    private static final int LONGEST_QUOTE = 300;

    private final MysqlCatalog catalog;
    private final String sql;
    private final List<Effect> effects = new ArrayList<>();

    CatalogEdit(MysqlCatalog catalog, String sql) {
        this.catalog = catalog;
        this.sql = sql;
    }

    MysqlCatalog catalog() {
        return catalog;
    }

    List<Effect> effects() {
        return List.copyOf(effects);
    }

    /** The default charset of a database, empty if unknown. */
    String charsetOf(String database) {
        DatabaseState state = catalog.database(database);
        return state == null ? "" : state.charset();
    }

    /** Reports an effect that leaves the catalog as it is. */
    void report(SchemaChange.Kind kind, TableName table, List<Drift> drifts) {
        TableSchema schema = catalog.find(table);
        effects.add(new Effect(kind, catalog.canonical(table), null, schema, schema, drifts, null));
    }

    void define(SchemaChange.Kind kind, TableName table, TableSchema schema, List<Drift> drifts) {
        TableSchema before = catalog.find(table);
        catalog.put(table, schema);
        effects.add(new Effect(kind, catalog.canonical(table), null, before, catalog.find(table), drifts, null));
    }

    /** Makes a table unknown because this statement cannot be followed. */
    void fail(SchemaChange.Kind kind, TableName table, String problem, List<Drift> drifts) {
        TableSchema before = catalog.find(table);
        String reason = "a statement could not be followed (" + problem + "): " + quote();
        catalog.putUnknown(table, reason);
        effects.add(new Effect(kind, catalog.canonical(table), null, before, null, drifts, reason));
    }

    /** Adds to the latest effect where existing values went. */
    void noteMoves(@Nullable TableName exchangedWith, Map<String, String> renamedColumns) {
        int last = effects.size() - 1;
        TableName other = exchangedWith == null ? null : catalog.canonical(exchangedWith);
        effects.set(last, effects.get(last).withMoves(other, renamedColumns));
    }

    void drop(TableName table) {
        TableName name = catalog.canonical(table);
        TableSchema before = catalog.find(name);
        catalog.remove(name);
        Drift drift = Drift.of("drop", name, "was dropped with all its rows");
        effects.add(new Effect(SchemaChange.Kind.DROP, name, null, before, null, List.of(drift), null));
    }

    void rename(TableName oldName, TableName newName) {
        TableName from = catalog.canonical(oldName);
        TableName to = catalog.canonical(newName);
        TableSchema before = catalog.find(from);
        move(from, to);
        TableSchema after = catalog.find(to);
        List<Drift> drifts = new ArrayList<>();
        drifts.add(Drift.of("rename", from, "was renamed to " + to + ", and its rows left with it"));
        drifts.add(Drift.of("rename", to, "is the new name of " + from + ", whose rows came with it"));
        if (after != null) {
            Drift.ofCascades(to, after).ifPresent(drifts::add);
        }
        effects.add(new Effect(SchemaChange.Kind.RENAME, from, to, before, after, drifts, null));
    }

    /** Gives another name to whatever is known of a table, without an effect. */
    void move(TableName from, TableName to) {
        TableSchema schema = catalog.find(from);
        String reason = catalog.whyUnknown(from);
        catalog.remove(from);
        if (schema == null) {
            catalog.putUnknown(to, reason);
        } else {
            catalog.put(
                    to,
                    ForeignKeys.afterRename(
                            schema,
                            catalog.canonical(from).table(),
                            catalog.canonical(to).table()));
        }
    }

    /** Makes a table unknown because this statement cannot be undone. */
    void forget(TableName table) {
        catalog.putUnknown(table, "its definition before this later statement cannot be worked out: " + quote());
    }

    private String quote() {
        if (sql.length() <= LONGEST_QUOTE) {
            return sql;
        }
        return sql.substring(0, sql.offsetByCodePoints(LONGEST_QUOTE, -1)) + "...";
    }
}
