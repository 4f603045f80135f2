package io.duckula.dump.simulation;

import io.duckula.common.request.Cause;
import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A source whose commits are logged first and become visible later. It has the table {@code child} and two shards, all with the columns id, code, tenant and a note.
 * No two rows of the shards have the same id or code.
 */
final class Database {
    static final List<String> TABLES = List.of("child", "shard_0", "shard_1");
    static final int ID = 0;
    static final int CODE = 1;
    static final int TENANT = 2;
    static final int NOTE = 3;
    static final Rule RULE = Rule.of(Map.of());

    private static final int KEYS = 4;
    private static final Origin ORIGIN = Origin.of(0, "", "");

    /** One table at one time. */
    record Content(Table table, NavigableMap<Integer, Row> rows) {}

    /** {@code cause} is null unless it changes rows without row events. */
    record Commit(List<Change> changes, Cause cause, Map<String, Content> after) {}

    final List<Commit> log = new ArrayList<>();

    private final Random random;
    private final boolean shardsShareKeys;
    private Map<String, Content> tables = new TreeMap<>();
    private List<Change> changes = new ArrayList<>();
    private int visible;
    private int serial;
    private boolean hasDropped;

    /** Two tasks cannot order the changes of one key, so with those each shard has keys of its own. */
    Database(Random random, boolean shardsShareKeys) {
        this.random = random;
        this.shardsShareKeys = shardsShareKeys;
        TABLES.forEach(name -> tables.put(name, new Content(define(name), new TreeMap<>())));
        for (int count = 0; count < 4 * KEYS; count++) {
            insert(anyTable());
        }
        commit(null);
        showAll();
    }

    /** The name of the note tells each definition from all others. */
    private Table define(String name) {
        return Table.builder("shop", name)
                .columns(Stream.of("id", "code", "tenant", "note" + serial++)
                        .map(column -> Column.builder(column, ColumnType.INT).build())
                        .toList())
                .key(List.of(ID))
                .rule(RULE)
                .build();
    }

    /** The version of a read that is sure to see this many commits. */
    static long versionAfter(int commits) {
        return 4L * commits + 1;
    }

    Map<String, Content> visible() {
        return log.get(visible - 1).after;
    }

    void showOneMore() {
        visible = Math.min(log.size(), visible + 1);
    }

    void showAll() {
        visible = log.size();
    }

    void writeRows() {
        for (int count = 1 + random.nextInt(2); count > 0; count--) {
            String name = anyTable();
            List<Row> rows = List.copyOf(tables.get(name).rows.values());
            Row row = rows.isEmpty() ? null : rows.get(random.nextInt(rows.size()));
            switch (row == null ? 0 : random.nextInt(10)) {
                case 0, 1, 2 -> insert(name);
                case 3, 4 -> change(row, null);
                case 5 -> update(row, random.nextInt(TENANT), freeKey(name));
                case 6 -> update(row, TENANT, random.nextInt(2));
                case 7, 8 -> moveToTheOtherShard(row);
                default -> update(row, NOTE, serial++);
            }
        }
        commit(null);
    }

    /** DDL, or a change of a parent table that is not captured. */
    void alter() {
        String name = anyTable();
        String missing = TABLES.stream()
                .filter(each -> !tables.containsKey(each))
                .findFirst()
                .orElse(null);
        switch (missing != null && random.nextBoolean() ? -1 : random.nextInt(hasDropped ? 5 : 6)) {
            case -1 -> {
                tables.put(missing, new Content(define(missing), new TreeMap<>()));
                ddl(missing, SchemaChange.Kind.CREATE, null);
            }
            case 0 -> {
                rewrite(name, define(name), row -> row);
                ddl(name, SchemaChange.Kind.ALTER, null);
            }
            case 1 -> {
                rewrite(name, define(name), row -> with(row, NOTE, serial++));
                ddl(name, SchemaChange.Kind.ALTER, cause("columns", name, Cause.Effect.WRITTEN));
            }
            case 2 -> {
                rewrite(name, tables.get(name).table, row -> null);
                ddl(name, SchemaChange.Kind.TRUNCATE, cause("truncate", name, Cause.Effect.REMOVED));
            }
            case 3 -> {
                rewrite(name, tables.get(name).table, row -> random.nextInt(3) == 0 ? null : row);
                commit(cause(Cause.CASCADE, name, Cause.Effect.REMOVED));
            }
            case 4 -> {
                rewrite(
                        name,
                        tables.get(name).table,
                        row -> random.nextInt(3) == 0 ? with(row, TENANT, random.nextInt(2)) : row);
                commit(cause(Cause.CASCADE, name, Cause.Effect.UNKNOWN));
            }
            default -> {
                hasDropped = true;
                changes.add(ddlOf(tables.remove(name).table, SchemaChange.Kind.DROP));
                commit(cause("drop", name, Cause.Effect.REMOVED));
            }
        }
    }

    private static Cause cause(String kind, String table, Cause.Effect effect) {
        return new Cause(kind, List.of(new TableName("shop", table)), effect, "", "");
    }

    private void ddl(String name, SchemaChange.Kind kind, Cause cause) {
        changes.add(ddlOf(tables.get(name).table, kind));
        commit(cause);
    }

    private Change ddlOf(Table table, SchemaChange.Kind kind) {
        return Change.ofDdl(table, SchemaChange.of(kind, "", null), ORIGIN, versionAfter(log.size()) + 2);
    }

    private void rewrite(String name, Table definition, UnaryOperator<Row> edit) {
        NavigableMap<Integer, Row> rows = new TreeMap<>();
        tables.get(name)
                .rows
                .forEach((id, row) -> Optional.ofNullable(edit.apply(row))
                        .ifPresent(edited -> rows.put(id, Row.of(definition, texts(edited)))));
        tables.put(name, new Content(definition, rows));
    }

    private void commit(Cause cause) {
        log.add(new Commit(changes, cause, tables));
        tables = new TreeMap<>(tables);
        changes = new ArrayList<>();
    }

    private String anyTable() {
        return List.copyOf(tables.keySet()).get(random.nextInt(tables.size()));
    }

    private int freeKey(String name) {
        return shardsShareKeys || name.equals("child")
                ? random.nextInt(KEYS)
                : 2 * random.nextInt(KEYS / 2) + TABLES.indexOf(name) - 1;
    }

    private boolean isTaken(String name, int column, int key) {
        return tables.values().stream()
                .filter(content -> Target.areaOf(content.table.name()).equals(Target.areaOf(name)))
                .flatMap(content -> content.rows.values().stream())
                .anyMatch(row -> row.longValue(column) == key);
    }

    private void insert(String name) {
        int id = freeKey(name);
        int code = freeKey(name);
        if (!isTaken(name, ID, id) && !isTaken(name, CODE, code)) {
            change(null, Row.of(tables.get(name).table, "" + id, "" + code, "" + random.nextInt(2), "" + serial++));
        }
    }

    private void update(Row row, int column, int value) {
        if (column >= TENANT || !isTaken(row.table().name(), column, value)) {
            change(row, with(row, column, value));
        }
    }

    private void moveToTheOtherShard(Row row) {
        Content other = tables.get(row.table().name().equals("shard_0") ? "shard_1" : "shard_0");
        if (shardsShareKeys && other != null && !row.table().name().equals("child")) {
            change(row, null);
            change(null, Row.of(other.table, texts(with(row, NOTE, serial++))));
        }
    }

    private void change(Row before, Row after) {
        Table table = (after == null ? before : after).table();
        NavigableMap<Integer, Row> rows = new TreeMap<>(tables.get(table.name()).rows);
        if (before != null) {
            rows.remove((int) before.longValue(ID));
        }
        if (after != null) {
            rows.put((int) after.longValue(ID), after);
        }
        tables.put(table.name(), new Content(table, rows));
        Operation operation = before == null ? Operation.INSERT : after == null ? Operation.DELETE : Operation.UPDATE;
        changes.add(Change.of(operation, before, after, ORIGIN, versionAfter(log.size()) + 2));
    }

    private static Row with(Row row, int column, int value) {
        String[] texts = texts(row);
        texts[column] = Integer.toString(value);
        return Row.of(row.table(), texts);
    }

    static String[] texts(Row row) {
        return IntStream.rangeClosed(ID, NOTE).mapToObj(row::text).toArray(String[]::new);
    }
}
