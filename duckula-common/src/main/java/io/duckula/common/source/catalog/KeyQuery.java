package io.duckula.common.source.catalog;

import io.duckula.plugin.change.Column;
import java.util.List;

/**
 * Asks for the values of some columns in a few rows of a table.
 *
 * @param key the columns whose values are wanted
 * @param order the columns by which the first rows are picked; the table's own key, by which they are cheap to read
 * @param among if not empty, only rows with one of these values of {@code key} are picked, however many there are
 */
public record KeyQuery(TableName table, List<Column> key, List<String> order, int rows, List<List<String>> among) {
    public static KeyQuery first(TableName table, List<Column> key, List<String> order, int rows) {
        return new KeyQuery(table, key, order, rows, List.of());
    }

    public static KeyQuery among(TableName table, List<Column> key, List<List<String>> values) {
        return new KeyQuery(table, key, List.of(), 0, values);
    }
}
