package io.duckula.plugin.change;

import org.jspecify.annotations.Nullable;

record PlainChange(
        Operation operation,
        Table table,
        @Nullable Row before,
        @Nullable Row after,
        @Nullable SchemaChange schemaChange,
        Origin origin,
        long version,
        boolean needsLookup)
        implements Change {

    PlainChange(
            Operation operation,
            Table table,
            @Nullable Row before,
            @Nullable Row after,
            @Nullable SchemaChange schemaChange,
            Origin origin,
            long version) {
        this(operation, table, before, after, schemaChange, origin, version, false);
    }
}
