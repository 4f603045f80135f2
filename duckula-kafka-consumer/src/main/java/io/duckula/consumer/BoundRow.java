package io.duckula.consumer;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A message's row under the consumer's own view of its table, which has the same columns in the same order.
 * {@code laterInstants} names the columns that have the later of two instants which print alike.
 */
record BoundRow(Table table, Row read, Set<String> laterInstants) implements Row {

    @Override
    public boolean isPresent(int column) {
        return read.isPresent(column);
    }

    @Override
    public boolean hasValue(int column) {
        return read.hasValue(column);
    }

    @Override
    public void writeText(int column, ByteSink sink) {
        read.writeText(column, sink);
    }

    @Override
    public String text(int column) {
        return read.text(column);
    }

    @Override
    public @Nullable Instant instant(int column) {
        Instant earlier = Row.super.instant(column);
        boolean later = laterInstants.contains(table.columnName(column));
        return earlier != null && later
                ? earlier.atZone(table.zone()).withLaterOffsetAtOverlap().toInstant()
                : earlier;
    }
}
