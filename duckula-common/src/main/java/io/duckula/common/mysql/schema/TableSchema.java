package io.duckula.common.mysql.schema;

import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import java.time.ZoneId;
import java.util.List;

/**
 * One version of a table's definition. It has no name, so that equal shards can share an instance.
 *
 * @param columns in table order, with invisible ones but without those that the server hides entirely
 * @param charset the default for columns that are defined later
 */
public record TableSchema(List<ColumnSchema> columns, List<Integer> key, String charset) {
    public TableSchema {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
    }

    /** This table as plugins see it outside a row event. */
    public Table toTable(TableName name, Rule rule, ZoneId zone) {
        return Table.builder(name.database(), name.table())
                .columns(columns.stream().map(column -> column.toColumn(-1)).toList())
                .key(key())
                .rule(rule)
                .zone(zone)
                .build();
    }
}
