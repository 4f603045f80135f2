package io.duckula.common.filter;

import io.duckula.common.rule.TablePattern;

/**
 * One filter as it was written. Only the plugin knows what kinds there are, and what their values mean.
 *
 * @param table the pattern's text, for messages
 * @param column empty if none is named
 */
public record Filter(String table, TablePattern pattern, String kind, String column, String value) {
    /** A filter of the tables that a pattern picks. A column of {@code _} means none. */
    public static Filter of(String table, String kind, String column, String value) {
        return new Filter(table, TablePattern.parse(table), kind, column.equals("_") ? "" : column, value);
    }
}
