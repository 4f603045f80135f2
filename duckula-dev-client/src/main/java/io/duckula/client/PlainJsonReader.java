package io.duckula.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the format {@code plain-json}, which duckula 2 wrote when it was given no serializer. */
final class PlainJsonReader implements KeyedReader {
    private static final Stamp UNSTAMPED = new Stamp(Instant.EPOCH, "", false);

    @Override
    public List<Event> read(byte @Nullable [] key, byte @Nullable [] value) {
        if (value == null) {
            return List.of();
        }
        JsonValue message = JsonValue.parse(value);
        JsonColumns columns = new JsonColumns();
        Map<String, @Nullable String> after = image(message.get("after"), columns);
        Map<String, @Nullable String> before = image(message.get("before"), columns);
        message.expect(
                (before != null || after != null)
                        && Set.of("before", "after")
                                .containsAll(message.members().keySet()),
                "an object of before, after or both");
        if (before != null && after != null) {
            // NULL is a missing member, which shows only where the other image has a value.
            after.keySet().forEach(column -> before.putIfAbsent(column, null));
            before.keySet().forEach(column -> after.putIfAbsent(column, null));
        }
        Event.Operation operation = after == null ? Event.Operation.DELETE : Event.Operation.UPDATE;
        return List.of(UNSTAMPED.change(
                before == null ? Event.Operation.INSERT : operation, table(key, columns), before, after));
    }

    private static @Nullable Map<String, @Nullable String> image(JsonValue image, JsonColumns columns) {
        return image.isNull() ? null : columns.image(image, (column, value) -> value.columnText());
    }

    /** The split value may hold bars of its own, so the names are counted from the end. */
    private static EventTable table(byte @Nullable [] key, JsonColumns columns) {
        String text = key == null ? "" : new String(key, UTF_8);
        int table = text.lastIndexOf('|');
        int database = text.lastIndexOf('|', table - 1);
        if (database < 0) {
            throw new MalformedMessageException(
                    "The format plain-json names its table in the record key, which must be SPLIT|DATABASE|TABLE.");
        }
        return columns.table(text.substring(database + 1, table), text.substring(table + 1), List.of(), ZoneOffset.UTC);
    }
}
