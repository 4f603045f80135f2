package io.duckula.common.source.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's definition as a task tracks it, in the form that commands, pages and the API show.
 *
 * @param unknownBecause null unless the definition is not known; then a clause that can follow "because"
 */
public record TrackedTable(
        String database,
        String table,
        List<String> key,
        List<TrackedColumn> columns,
        @Nullable String unknownBecause) {
    /** {@code charset} is empty unless the column holds text. */
    public record TrackedColumn(String name, String type, String charset, boolean nullable) {}

    public TableName name() {
        return new TableName(database, table);
    }
}
