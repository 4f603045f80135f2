package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.SchemaChange;
import java.util.List;

/** DDL of which only the tables that it names are known. */
record Unreadable(SchemaChange.Kind kind, List<TableName> tables, String problem) implements Action {
    @Override
    public void apply(CatalogEdit edit) {
        tables.stream().distinct().forEach(table -> edit.fail(kind, table, problem, List.of()));
    }

    @Override
    public void undo(CatalogEdit edit) {
        tables.forEach(edit::forget);
    }
}
