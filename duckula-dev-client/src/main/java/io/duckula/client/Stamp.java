package io.duckula.client;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the events of one message share besides their table. */
record Stamp(Instant commitTime, String gtid, boolean needsLookup) {
    Event change(
            Event.Operation operation,
            EventTable table,
            @Nullable Map<String, @Nullable String> before,
            @Nullable Map<String, @Nullable String> after) {
        return new PlainEvent(
                operation,
                table,
                before == null ? null : new EventRow(table, before),
                after == null ? null : new EventRow(table, after),
                null,
                commitTime,
                "",
                gtid,
                needsLookup);
    }

    Event ddl(EventTable table, Ddl.Kind kind, String sql, @Nullable EventTable renamedTo) {
        return new PlainEvent(
                Event.Operation.DDL,
                table,
                null,
                null,
                new PlainDdl(kind, sql, renamedTo),
                commitTime,
                "",
                gtid,
                false);
    }
}
