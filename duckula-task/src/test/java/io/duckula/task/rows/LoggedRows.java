package io.duckula.task.rows;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.task.schema.TableSchema;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A rows event with the table map that preceded it. */
record LoggedRows(byte[] map, int type, byte[] body, boolean mariaDb) {
    static final Rule RULE = Rule.of(Map.of());

    record Decoded(
            Operation operation,
            @Nullable Row before,
            @Nullable Row after) {
        /** Such as {@code UPDATE [1, a] [1, b]}. */
        String summary() {
            return operation + (before == null ? "" : " " + texts(before)) + (after == null ? "" : " " + texts(after));
        }
    }

    static List<@Nullable String> texts(Row row) {
        return IntStream.range(0, row.table().columns().size())
                .<@Nullable String>mapToObj(row::textOrNull)
                .toList();
    }

    RowsDecoder compile(@Nullable TableSchema tracked, ZoneId zone) {
        return RowsDecoder.compile(TableMap.parse(map, 0, map.length, mariaDb), tracked, RULE, zone);
    }

    RowsDecoder compile(@Nullable TableSchema tracked) {
        return compile(tracked, ZoneOffset.UTC);
    }

    List<Decoded> decode(RowsDecoder decoder) {
        List<Decoded> changes = new ArrayList<>();
        assertThat(decoder.hasFullImages(type, body, 0, body.length)).isTrue();
        decoder.decode(
                type,
                body,
                0,
                body.length,
                (operation, before, after, size) -> changes.add(new Decoded(operation, before, after)));
        return changes;
    }

    static List<Decoded> decodeAll(List<LoggedRows> events, @Nullable TableSchema tracked, ZoneId zone) {
        RowsDecoder decoder = events.get(0).compile(tracked, zone);
        return events.stream().flatMap(event -> event.decode(decoder).stream()).toList();
    }

    static List<String> summaries(List<LoggedRows> events, @Nullable TableSchema tracked) {
        return decodeAll(events, tracked, ZoneOffset.UTC).stream()
                .map(Decoded::summary)
                .toList();
    }
}
