package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.schema.TableSchema;
import io.duckula.task.value.SqlNames;
import java.util.List;
import java.util.stream.Collectors;

/** Random writes whose values differ from column to column, so that a value under the wrong name shows. */
record RandomWrites(Dice dice) {
    /** A statement for a session with an empty sql_mode. IGNORE lets it pass over a duplicate key. */
    String next(TableName name, TableSchema table) {
        List<ColumnSchema> columns =
                table.columns().stream().filter(column -> !column.generated()).toList();
        int kind = dice.below(6);
        if (kind == 0 || columns.isEmpty()) {
            return "DELETE FROM " + SqlNames.quote(name) + " LIMIT 1";
        }
        if (kind == 1) {
            return "UPDATE IGNORE " + SqlNames.quote(name) + " SET " + assignment(dice.pick(columns)) + " LIMIT 1";
        }
        return "INSERT IGNORE INTO " + SqlNames.quote(name) + " SET "
                + columns.stream().map(this::assignment).collect(Collectors.joining(", "));
    }

    private String assignment(ColumnSchema column) {
        return SqlNames.quote(column.name()) + " = " + (column.nullable() && dice.oneIn(8) ? "NULL" : value(column));
    }

    private String value(ColumnSchema column) {
        int number = 1 + dice.below(120);
        return switch (column.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT ->
                String.valueOf(column.unsigned() ? number + 128 : number - 60);
            case DECIMAL, FLOAT, DOUBLE -> number + ".5";
            case BIT -> String.valueOf(number & 1);
            case YEAR -> String.valueOf(1950 + number);
            case DATE, TIME, DATETIME, TIMESTAMP ->
                "TIMESTAMP '2024-02-03 04:05:06.789' + INTERVAL " + number * 1447 + " MINUTE";
            case ENUM, SET -> String.valueOf(1 + dice.below(column.labels().size()));
            case JSON -> "'[" + number + "]'";
            case GEOMETRY ->
                "ST_GeomFromText('"
                        + (column.dataType().equals("geomcollection") ? "GEOMETRYCOLLECTION(%s)" : "%s")
                                .replace("%s", "POINT(" + number + " 1)")
                        + "')";
            case VECTOR -> "X'" + "0000803F".repeat(column.length()) + "'";
            default -> string(column, number);
        };
    }

    private String string(ColumnSchema column, int number) {
        return switch (column.dataType()) {
            case "uuid" -> "'123e4567-e89b-12d3-a456-426614174" + (100 + number) + "'";
            case "inet4" -> "'10.0.0." + number + "'";
            case "inet6" -> "'fe80::" + number + "'";
            // MariaDB's JSON is a LONGTEXT that must hold valid JSON.
            default -> "'\"" + number + dice.pick("é", "中", "x") + "\"'";
        };
    }
}
