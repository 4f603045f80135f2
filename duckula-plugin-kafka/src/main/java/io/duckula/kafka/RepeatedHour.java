package io.duckula.kafka;

import io.duckula.kafka.support.HeaderNames;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.time.Instant;
import java.util.stream.IntStream;
import org.apache.kafka.common.header.Headers;

/** Tells readers what a TIMESTAMP's text cannot: that it lies in the second pass of an hour that the clocks repeat. */
final class RepeatedHour {
    private final Table table;
    private final int[] timestamps;

    RepeatedHour(Table table) {
        this.table = table;
        this.timestamps = IntStream.range(
                        0,
                        table.zone().getRules().isFixedOffset()
                                ? 0
                                : table.columns().size())
                .filter(column -> table.columns().get(column).type() == ColumnType.TIMESTAMP)
                .toArray();
    }

    void mark(Row row, Headers headers) {
        for (int column : timestamps) {
            Instant instant = row.hasValue(column) ? row.instant(column) : null;
            if (instant != null
                    && instant.atZone(table.zone())
                            .withEarlierOffsetAtOverlap()
                            .toInstant()
                            .isBefore(instant)) {
                headers.add(HeaderNames.LATER_INSTANT + table.columnName(column), new byte[0]);
            }
        }
    }
}
