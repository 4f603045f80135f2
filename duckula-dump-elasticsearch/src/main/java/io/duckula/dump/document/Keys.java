package io.duckula.dump.document;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.LogicalType;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values of a few columns of a row, as a list of their texts. */
public final class Keys {
    private Keys() {}

    static List<String> namesOf(Table table, List<Integer> columns) {
        return columns.stream().map(table::columnName).toList();
    }

    /** -1 for a name that the table lacks. */
    static List<Integer> positionsIn(Table table, List<String> names) {
        return names.stream().map(table::indexOf).toList();
    }

    static boolean arePresent(Row row, List<Integer> columns) {
        return columns.stream().allMatch(column -> column >= 0 && row.isPresent(column));
    }

    /** Null if one of them is NULL, which joins nothing. */
    static @Nullable List<String> of(Row row, List<Integer> columns) {
        String[] texts = new String[columns.size()];
        for (int index = 0; index < texts.length; index++) {
            if (!row.hasValue(columns.get(index))) {
                return null;
            }
            texts[index] = row.text(columns.get(index));
        }
        return List.of(texts);
    }

    /** Rows for looking these values up, in a table whose key is just these columns. */
    public static List<Row> toRows(TableName name, List<String> columns, Collection<List<String>> keys) {
        Table table = Table.builder(name.database(), name.table())
                .columns(columns.stream()
                        .map(column -> Column.builder(column, ColumnType.TEXT).build())
                        .toList())
                .key(IntStream.range(0, columns.size()).boxed().toList())
                .build();
        return keys.stream()
                .map(key -> Row.of(table, key.toArray(String[]::new)))
                .toList();
    }

    /** Numbers go by their values. Texts go by their characters and at first without letter case, whatever the source's collation is. */
    static int compare(Row one, Row other) {
        for (int column : one.table().key()) {
            Column type = one.table().columns().get(column);
            int order;
            if (!one.hasValue(column) || !other.hasValue(column)) {
                order = Boolean.compare(one.hasValue(column), other.hasValue(column));
            } else if (type.type().isIntegral()) {
                order = type.unsigned()
                        ? Long.compareUnsigned(one.longValue(column), other.longValue(column))
                        : Long.compare(one.longValue(column), other.longValue(column));
            } else if (type.type().isBinary()) {
                order = Arrays.compareUnsigned(one.bytes(column), other.bytes(column));
            } else {
                order = compareTexts(type.type(), one.text(column), other.text(column));
            }
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    private static int compareTexts(ColumnType type, String one, String other) {
        int order = type == ColumnType.DECIMAL || type == ColumnType.FLOAT || type == ColumnType.DOUBLE
                ? Double.compare(Double.parseDouble(one), Double.parseDouble(other))
                : one.compareToIgnoreCase(other);
        return order != 0 ? order : one.compareTo(other);
    }

    /** Whether the source may take two of a column's texts for equal, as a collation does. */
    static boolean hasSpellings(Table table, List<Integer> columns) {
        return columns.stream()
                .map(table.columns()::get)
                .anyMatch(column -> !column.type().isIntegral()
                        && !column.type().isBinary()
                        && column.logicalType() != LogicalType.UUID);
    }
}
