package io.duckula.engine.preflight;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Table;
import java.util.List;

/** A table as the receiver gets it, and the location of its rows in the target. */
record LocatedTable(Table table, Location location) {
    TableName name() {
        return TableName.of(table);
    }

    List<Column> keyColumns() {
        return location.key().stream().map(table.columns()::get).toList();
    }
}
