package io.duckula.filter;

import io.duckula.plugin.Code;

/** The codes of this plugin's failures. docs/troubleshooting.md explains each. */
final class FilterCodes {
    static final Code COLUMN = Code.of("filter-column");
    static final Code COSTLY = Code.of("filter-too-costly");
    static final Code QUERY_STALE = Code.of("filter-query-stale");
    static final Code ROW_INCOMPLETE = Code.of("filter-row-incomplete");

    private FilterCodes() {}
}
