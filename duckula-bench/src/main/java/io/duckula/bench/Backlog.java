package io.duckula.bench;

/**
 * A stretch of binlog on a loopback server.
 *
 * @param from its start, as {@code FILE:OFFSET}
 * @param until its end, as {@code FILE:OFFSET}
 * @param changes how many rows were inserted, updated or deleted in it
 */
record Backlog(int port, String from, String until, long changes) {}
