package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.SchemaChange;
import java.util.List;

/** TRUNCATE TABLE. */
record TruncateTable(TableName table) implements Action {
    @Override
    public void apply(CatalogEdit edit) {
        Drift drift = Drift.of("truncate", edit.catalog().canonical(table), "was truncated and lost all its rows");
        edit.report(SchemaChange.Kind.TRUNCATE, table, List.of(drift));
    }

    @Override
    public void undo(CatalogEdit edit) {
        // The definition is the same before and after.
    }
}
