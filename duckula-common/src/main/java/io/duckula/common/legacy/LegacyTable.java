package io.duckula.common.legacy;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table whose columns have the types of their legacy values, so that a format describes truly what it carries. */
record LegacyTable(Table table, List<LegacyColumn> columns) {
    static LegacyTable of(Table source) {
        List<LegacyColumn> columns =
                source.columns().stream().map(LegacyColumn::of).toList();
        return new LegacyTable(
                source.toBuilder()
                        .columns(columns.stream().map(LegacyColumn::definition).toList())
                        .build(),
                columns);
    }

    @Nullable
    Row view(@Nullable Row source) {
        return source == null ? null : new View(this, source);
    }

    private record View(LegacyTable legacy, Row source) implements Row {
        @Override
        public Table table() {
            return legacy.table();
        }

        @Override
        public boolean isPresent(int column) {
            return source.isPresent(column);
        }

        @Override
        public boolean hasValue(int column) {
            return source.hasValue(column);
        }

        @Override
        public void writeText(int column, ByteSink sink) {
            legacy.columns().get(column).writeText(source, column, sink);
        }

        @Override
        public @Nullable Instant instant(int column) {
            return source.instant(column);
        }

        @Override
        public boolean sameValue(int column, Row other) {
            return other instanceof View view
                    ? source.sameValue(column, view.source)
                    : Row.super.sameValue(column, other);
        }
    }
}
