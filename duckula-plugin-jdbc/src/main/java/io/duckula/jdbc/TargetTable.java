package io.duckula.jdbc;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A table as the target's catalog describes it.
 *
 * @param uniqueKeys the column names of each; an expression has the empty name
 */
record TargetTable(TargetName name, List<TargetColumn> columns, List<Set<String>> uniqueKeys) {
    /** Null if there is no such table, or the user cannot see it. */
    static @Nullable TargetTable read(Session session, Dialect dialect, TargetName name) {
        List<TargetColumn> columns = new ArrayList<>();
        session.query(
                Sql.of(dialect.columnsQuery(), name.schema(), name.table()),
                row -> columns.add(new TargetColumn(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4).replaceFirst("^utf8$", "utf8mb3"),
                        row.getString(5),
                        row.getInt(6),
                        row.getBoolean(7))));
        Map<String, Set<String>> keys = new TreeMap<>();
        session.query(
                Sql.of(dialect.uniqueKeysQuery(), name.schema(), name.table()),
                row -> keys.computeIfAbsent(row.getString(1), index -> new HashSet<>())
                        .add(row.getString(2)));
        session.commit();
        return columns.isEmpty() ? null : new TargetTable(name, columns, List.copyOf(keys.values()));
    }

    /** The column of this name; failing that, one whose name differs only in case. */
    Optional<TargetColumn> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(columnName))
                .min(Comparator.comparing(column -> !column.name().equals(columnName)));
    }
}
