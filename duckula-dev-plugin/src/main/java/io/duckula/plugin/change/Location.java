package io.duckula.plugin.change;

import java.util.List;

/**
 * Where a target keeps the rows of one table. Two rows replace each other there if their tables have the same area and
 * their key columns have the same values. Immutable.
 */
public final class Location {
    private final String area;
    private final List<Integer> key;
    private final String server;
    private final String database;
    private final String table;

    private Location(String area, List<Integer> key, String server, String database, String table) {
        this.area = area;
        this.key = List.copyOf(key);
        this.server = server;
        this.database = database;
        this.table = table;
    }

    /** A location that no job can capture from. */
    public static Location of(String area, List<Integer> key) {
        return new Location(area, key, "", "", "");
    }

    /** This location, as a table of a database server that a task could capture from. */
    public Location inTable(String serverIdentity, String databaseName, String tableName) {
        return new Location(area, key, serverIdentity, databaseName, tableName);
    }

    /**
     * Names the entries that the rows are among, in words that can follow "in", such as {@code the index orders}. Whatever an
     * entry's key holds besides the row's values, such as its table's name, must be part of it.
     */
    public String area() {
        return area;
    }

    /** Indexes into {@link Table#columns()} of the values that pick the entry, in the target's order. */
    public List<Integer> key() {
        return key;
    }

    /**
     * What the server says of itself, whatever address it was reached by; empty unless {@link #inTable} was called. For MySQL
     * and MariaDB these are the global variables {@code server_uuid}, {@code server_uid}, {@code server_id},
     * {@code hostname}, {@code port} and {@code datadir}, with {@code |} between them and a missing one left empty.
     */
    public String server() {
        return server;
    }

    /** The database or schema, spelt as that server stores it; empty unless {@link #inTable} was called. */
    public String database() {
        return database;
    }

    /** The table, spelt as that server stores it; empty unless {@link #inTable} was called. */
    public String table() {
        return table;
    }

    @Override
    public String toString() {
        return area;
    }
}
