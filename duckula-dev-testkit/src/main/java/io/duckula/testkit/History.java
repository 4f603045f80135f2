package io.duckula.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A source table: its rows, and the changes that led to them. */
final class History {
    private static final long SEED = 5;
    private static final int RANDOM_IDS = 60;
    private static final List<String> COLUMNS = List.of("id", "name", "note");

    private final Table table;
    private final Map<Integer, Row> rows = new TreeMap<>();
    private final List<Change> changes = new ArrayList<>();
    private long version = 1;

    History(Table table) {
        this.table = table;
    }

    static Table newTable() {
        List<Column> columns = new ArrayList<>();
        for (String name : COLUMNS) {
            columns.add(Column.builder(name, columns.isEmpty() ? ColumnType.INT : ColumnType.VARCHAR)
                    .declaredType(columns.isEmpty() ? "int" : "varchar(100)")
                    .nullable(!columns.isEmpty())
                    .build());
        }
        return Table.builder("contract", "t" + UUID.randomUUID().toString().replace("-", ""))
                .columns(columns)
                .key(List.of(0))
                .build();
    }

    Table table() {
        return table;
    }

    void put(int id, @Nullable String name, @Nullable String note) {
        Row after = Row.of(table, Integer.toString(id), name, note);
        Row before = rows.put(id, after);
        add(before == null ? Operation.INSERT : Operation.UPDATE, before, after);
    }

    void move(int from, int to) {
        Row before = requireNonNull(rows.remove(from));
        Row after = Row.of(table, Integer.toString(to), before.textOrNull(1), before.textOrNull(2));
        rows.put(to, after);
        add(Operation.UPDATE, before, after);
    }

    /** Adds this many changes of every kind, on so few keys that each is met often. */
    void addRandom(int count) {
        Random random = new Random(SEED);
        for (int step = 0; step < count; step++) {
            int id = random.nextInt(RANDOM_IDS);
            int other = random.nextInt(RANDOM_IDS);
            int choice = rows.containsKey(id) ? random.nextInt(4) : -1;
            if (choice == 0) {
                add(Operation.DELETE, rows.remove(id), null);
            } else if (choice == 1 && !rows.containsKey(other)) {
                move(id, other);
            } else {
                put(id, "step " + step, random.nextBoolean() ? "note " + other : null);
            }
        }
    }

    private void add(Operation operation, @Nullable Row before, @Nullable Row after) {
        version += 2;
        changes.add(Change.of(operation, before, after, Origin.of(version, "", ""), version));
    }

    /** The changes since the last call. */
    List<Change> takeChanges() {
        List<Change> taken = List.copyOf(changes);
        changes.clear();
        return taken;
    }

    List<Map<String, String>> rows() {
        return rows.values().stream().map(row -> parse(print(row))).toList();
    }

    /** The kit's own format: the key to forget, a space, and the row to keep as a query string. */
    static Message message(Change change) {
        Row before = change.before();
        Row after = change.after();
        String text = (before == null ? "" : before.text(0)) + " " + (after == null ? "" : print(after));
        return Message.of(text.getBytes(UTF_8));
    }

    static Collection<Map<String, String>> fold(List<String> messages) {
        Map<String, Map<String, String>> folded = new HashMap<>();
        for (String message : messages) {
            String[] parts = message.split(" ", 2);
            folded.remove(parts[0]);
            if (!parts[1].isEmpty()) {
                Map<String, String> row = parse(parts[1]);
                folded.put(requireNonNull(row.get("id")), row);
            }
        }
        return folded.values();
    }

    private static String print(Row row) {
        return IntStream.range(0, COLUMNS.size())
                .filter(row::hasValue)
                .mapToObj(index -> COLUMNS.get(index) + "=" + URLEncoder.encode(row.text(index), UTF_8))
                .collect(Collectors.joining("&"));
    }

    private static Map<String, String> parse(String query) {
        return Arrays.stream(query.split("&", -1))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
    }
}
