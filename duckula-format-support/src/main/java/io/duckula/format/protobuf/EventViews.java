package io.duckula.format.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads ordinary events as views of their bytes, where the client library would build a table, maps and strings for each.
 * That library stays the judge: it reads the first message of every table, and each one that {@link EventScan} gives up on.
 * Not thread-safe.
 */
final class EventViews {
    private static final int TABLE_LIMIT = 16_384;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Known(ByteBuffer description, Table table, byte[][] names) {}

    private final BiConsumer<Message, Consumer<Change>> library;
    private final EventScan scan = new EventScan();
    private final Map<ByteBuffer, Known> tables = new HashMap<>();
    private @Nullable Known last;

    EventViews(BiConsumer<Message, Consumer<Change>> library) {
        this.library = library;
    }

    void read(Message message, Consumer<Change> output) {
        byte[] value = message.value();
        if (value == null || !scan.scan(value)) {
            library.accept(message, output);
            return;
        }
        ByteBuffer description = scan.description();
        if (last == null || !last.description.equals(description)) {
            last = tables.get(description);
        }
        if (last == null) {
            library.accept(message, first -> {
                learn(description, first.table());
                output.accept(first);
            });
            return;
        }
        Change change = scan.change(value, last.table, last.names);
        if (change == null) {
            library.accept(message, output);
        } else {
            output.accept(change);
        }
    }

    private void learn(ByteBuffer description, Table table) {
        List<String> names = table.columnNames().stream().distinct().toList();
        if (names.size() < table.columns().size()) {
            return;
        }
        if (tables.size() == TABLE_LIMIT) {
            tables.clear();
        }
        ByteBuffer kept =
                ByteBuffer.allocate(description.remaining()).put(description).flip();
        tables.put(
                kept,
                new Known(
                        kept,
                        table,
                        names.stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new)));
    }
}
