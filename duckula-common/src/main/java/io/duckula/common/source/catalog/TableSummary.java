package io.duckula.common.source.catalog;

import java.util.List;

/**
 * A table as someone who picks tables sees it.
 *
 * @param rows the server's estimate
 * @param key empty if nothing tells its rows apart
 */
public record TableSummary(TableName name, long rows, List<String> columns, List<String> key, List<Link> foreignKeys) {

    /** A foreign key: these columns hold those of the parent. */
    public record Link(List<String> columns, TableName parent, List<String> parentColumns) {}
}
