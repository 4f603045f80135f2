package io.duckula.common.source.read;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import java.util.Set;

/**
 * Which table to read, and as what.
 *
 * @param rule becomes that of the rows' table
 * @param columns the lower-case names of the columns wanted besides the key; empty for all
 */
public record TableRequest(TableName name, Rule rule, Set<String> columns) {
    public TableRequest {
        columns = Set.copyOf(columns);
    }

    /** Every column of a table. */
    public TableRequest(TableName name, Rule rule) {
        this(name, rule, Set.of());
    }

    /** Every column of the source's table of this name, under the same rule. */
    public static TableRequest like(Table table) {
        return new TableRequest(TableName.of(table), table.rule());
    }
}
