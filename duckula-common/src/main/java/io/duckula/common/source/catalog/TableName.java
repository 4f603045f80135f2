package io.duckula.common.source.catalog;

import io.duckula.plugin.change.Table;

/** A table's physical name, spelt as the source's log spells it. */
public record TableName(String database, String table) {
    public static TableName of(Table table) {
        return new TableName(table.database(), table.name());
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}
