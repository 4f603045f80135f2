package io.duckula.client;

import java.time.ZoneId;
import java.util.List;

/**
 * A table, as far as one message describes it.
 *
 * @param database the physical database name
 * @param name the physical table name
 * @param columns the columns in table order; empty for DDL
 * @param key the names of the key columns; empty if the table has no key
 * @param zone the zone in which TIMESTAMP values are printed; UTC if the message does not tell, as {@code json} never does
 */
public record EventTable(String database, String name, List<EventColumn> columns, List<String> key, ZoneId zone) {
    /** Copies the lists. */
    public EventTable {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
    }
}
