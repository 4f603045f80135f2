package io.duckula.client;

import java.time.ZoneId;
import java.util.List;

/** A table, as far as one message describes it. Immutable, and equal to one that tells the same. */
public interface EventTable {
    /** Returns the physical database name. */
    String database();

    /** Returns the physical table name. */
    String name();

    /** Returns the columns in table order; none for DDL. */
    List<EventColumn> columns();

    /** Returns the names of the key columns; none if the table has no key, or the message does not tell. */
    List<String> key();

    /** Returns the zone in which TIMESTAMP values are printed; UTC if the message does not tell, as {@code json} never does. */
    ZoneId zone();
}
