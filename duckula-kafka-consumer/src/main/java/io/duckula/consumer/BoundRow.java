package io.duckula.consumer;

import io.duckula.kafka.support.HeaderNames;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A message's row under the consumer's own view of its table, which has the same columns in the same order. */
final class BoundRow implements Row {
    private final Table table;
    private final Row read;
    private final Set<String> headers;

    /** {@code headers} names those of the record that speak of this row. */
    BoundRow(Table table, Row read, Set<String> headers) {
        this.table = table;
        this.read = read;
        this.headers = headers;
    }

    @Override
    public Table table() {
        return table;
    }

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
        boolean later = !headers.isEmpty()
                && headers.contains(
                        HeaderNames.LATER_INSTANT + table.columns().get(column).name());
        return earlier != null && later
                ? earlier.atZone(table.zone()).withLaterOffsetAtOverlap().toInstant()
                : earlier;
    }
}
