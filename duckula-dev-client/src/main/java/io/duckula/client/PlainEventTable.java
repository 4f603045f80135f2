package io.duckula.client;

import java.time.ZoneId;
import java.util.List;

record PlainEventTable(String database, String name, List<EventColumn> columns, List<String> key, ZoneId zone)
        implements EventTable {
    PlainEventTable {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
    }
}
