package io.duckula.jdbc;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A table as the target's catalog describes it.
 *
 * @param uniqueKeys the column names of each, in its order; an expression has the empty name
 */
record TargetTable(TargetName name, List<TargetColumn> columns, List<Set<String>> uniqueKeys) {

    /** The column of this name; failing that, one whose name differs only in case. */
    Optional<TargetColumn> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(columnName))
                .min(Comparator.comparing(column -> !column.name().equals(columnName)));
    }
}
