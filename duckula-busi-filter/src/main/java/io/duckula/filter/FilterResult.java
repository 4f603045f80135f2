package io.duckula.filter;

/** What conditions say of one image of a row. */
enum FilterResult {
    IN,
    OUT,
    /** The image lacks a column that they need. */
    UNKNOWN
}
