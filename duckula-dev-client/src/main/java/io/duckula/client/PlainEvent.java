package io.duckula.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

record PlainEvent(
        Event.Operation operation,
        EventTable table,
        @Nullable EventRow before,
        @Nullable EventRow after,
        @Nullable Ddl ddl,
        Instant commitTime,
        String position,
        String gtid,
        boolean needsLookup)
        implements Event {}
