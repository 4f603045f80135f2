package io.duckula.faults;

/** What goes on beside the writes. */
enum Phase {
    DUMP,
    LIVE,
    DDL,
    REINDEX
}
