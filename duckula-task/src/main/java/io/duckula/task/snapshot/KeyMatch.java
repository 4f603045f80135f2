package io.duckula.task.snapshot;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.task.connection.MysqlCodes;
import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.value.SqlNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the rows that have some keys: MySQL picks the candidates by its collations, and their exact values decide. */
final class KeyMatch {
    private final SnapshotTable source;
    private final List<? extends Row> keys;
    private final List<ColumnSchema> columns = new ArrayList<>();

    KeyMatch(SnapshotTable source, List<? extends Row> keys) {
        this.source = source;
        this.keys = keys;
        Table given = keys.isEmpty() ? source.table() : keys.get(0).table();
        Table keyed = given.key().isEmpty() ? source.table() : given;
        if (keyed.key().isEmpty()) {
            throw new BadRowException(
                    MysqlCodes.LOOKUP,
                    "The table " + source.name() + " has no key, so its rows cannot be looked up.",
                    "Give it a primary key.");
        }
        for (int position : keyed.key()) {
            String name = keyed.columnName(position);
            int index = source.table().indexOf(name);
            if (index < 0) {
                throw new BadRowException(
                        MysqlCodes.LOOKUP,
                        "The table " + source.name() + " no longer has the key column " + name + ".",
                        "Load the target afresh with a dump.");
            }
            columns.add(source.column(index));
        }
    }

    /** The condition, in brackets. */
    String condition() {
        boolean single = columns.size() == 1;
        Set<String> listed = new LinkedHashSet<>();
        Set<String> conditions = new LinkedHashSet<>();
        for (Row key : keys) {
            if (single && key.hasValue(indexIn(key, columns.get(0)))) {
                listed.addAll(KeyLiterals.candidates(source, columns.get(0), key, indexIn(key, columns.get(0))));
            } else {
                conditions.add(columns.stream()
                        .map(column -> condition(column, key))
                        .collect(Collectors.joining(" AND ", "(", ")")));
            }
        }
        conditions.add(among(columns.get(0), listed));
        return "(" + String.join(" OR ", conditions) + ")";
    }

    private String condition(ColumnSchema column, Row key) {
        int index = indexIn(key, column);
        return key.hasValue(index)
                ? among(column, KeyLiterals.candidates(source, column, key, index))
                : SqlNames.quote(column.name()) + " IS NULL";
    }

    private static String among(ColumnSchema column, Collection<String> literals) {
        return literals.isEmpty()
                ? "FALSE"
                : SqlNames.quote(column.name()) + " IN (" + String.join(", ", literals) + ")";
    }

    /** What is equal for a key and for the row that has it. */
    List<@Nullable String> identity(Row row) {
        List<@Nullable String> identity = new ArrayList<>(columns.size());
        for (ColumnSchema column : columns) {
            String text = row.textOrNull(indexIn(row, column));
            identity.add(text == null ? null : KeyLiterals.canonical(column, text));
        }
        return identity;
    }

    private int indexIn(Row row, ColumnSchema column) {
        int index = row.table().indexOf(column.name());
        if (index < 0 || !row.isPresent(index)) {
            throw new BadRowException(
                    MysqlCodes.LOOKUP,
                    "A row of " + source.name() + " cannot be looked up, because it lacks the key column "
                            + column.name() + ".",
                    "Have its sender include the whole key.");
        }
        return index;
    }
}
