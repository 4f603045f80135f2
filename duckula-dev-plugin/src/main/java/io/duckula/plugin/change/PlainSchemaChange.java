package io.duckula.plugin.change;

import org.jspecify.annotations.Nullable;

record PlainSchemaChange(
        SchemaChange.Kind kind, String sql, @Nullable Table renamedTo) implements SchemaChange {}
