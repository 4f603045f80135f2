package io.duckula.serializer.json;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A table with a column of every type, in a zone eight hours ahead of UTC, and a row of awkward values. */
final class EveryType {
    static final Origin ORIGIN = Origin.of(1_700_000_000_000L, "", "u:7");

    private static final List<Column> COLUMNS = new ArrayList<>();
    private static final List<String> VALUES = new ArrayList<>();

    static {
        add("Id", ColumnType.INT, "int", 0, "-2147483648");
        add("tiny", ColumnType.TINYINT, "tinyint unsigned", 0, "255");
        add("small", ColumnType.SMALLINT, "smallint", 0, "-32768");
        add("medium", ColumnType.MEDIUMINT, "mediumint", 0, "8388607");
        add("big", ColumnType.BIGINT, "bigint", 0, "-9223372036854775808");
        add("huge", ColumnType.BIGINT, "bigint unsigned", 0, "18446744073709551615");
        add("price", ColumnType.DECIMAL, "decimal(30,4)", 4, "-12345678901234567890123.4500");
        add("single", ColumnType.FLOAT, "float", 0, "0.1");
        add("ratio", ColumnType.DOUBLE, "double", 0, "1.7976931348623157e308");
        add("flag", ColumnType.BIT, "bit(1)", 0, "1");
        add("bits", ColumnType.BIT, "bit(10)", 0, "513");
        add("year", ColumnType.YEAR, "year", 0, "2024");
        add("day", ColumnType.DATE, "date", 0, "1969-12-31");
        add("clock", ColumnType.TIME, "time", 0, "10:20:30");
        add("seconds", ColumnType.DATETIME, "datetime", 0, "1000-01-01 00:00:00");
        add("micros", ColumnType.DATETIME, "datetime(6)", 6, "9999-12-31 23:59:59.999990");
        add("stamp", ColumnType.TIMESTAMP, "timestamp(2)", 2, "2024-02-29 01:02:03.40");
        add("code", ColumnType.CHAR, "char(2)", 0, "");
        add("name", ColumnType.VARCHAR, "varchar(9)", 0, "张\"\\😀");
        add("note", ColumnType.TEXT, "longtext", 0, "a\nb\0");
        add("fixed", ColumnType.BINARY, "binary(2)", 0, "/wA=");
        add("bytes", ColumnType.VARBINARY, "varbinary(9)", 0, "");
        add("blob", ColumnType.BLOB, "blob", 0, "AIAi");
        add("state", ColumnType.ENUM, "enum('a','it''s','c\\\\')", 0, "it's");
        add("tags", ColumnType.SET, "set('a','it''s','c\\\\')", 0, "a,c\\");
        add("document", ColumnType.JSON, "json", 0, "{\"k\": [1, \"é\\n\"]}");
        add("place", ColumnType.GEOMETRY, "point", 0, "5hAAAAEBAAAAAAAAAAAA8D8AAAAAAAAAQA==");
        add("vector", ColumnType.VECTOR, "vector(1)", 0, "AACAPw==");
    }

    static final Table TABLE = Table.builder("shop", "all")
            .columns(COLUMNS)
            .key(List.of(0))
            .zone(ZoneId.of("Asia/Shanghai"))
            .build();

    private EveryType() {}

    private static void add(String name, ColumnType type, String declared, int scale, String value) {
        COLUMNS.add(Column.builder(name, type)
                .declaredType(declared)
                .unsigned(declared.endsWith("unsigned"))
                .scale(scale)
                .labels(type == ColumnType.ENUM || type == ColumnType.SET ? List.of("a", "it's", "c\\") : List.of())
                .build());
        VALUES.add(value);
    }

    /** The row, with the given columns and values in place of its own. */
    static Row row(String... replacements) {
        String[] values = VALUES.toArray(String[]::new);
        for (int i = 0; i < replacements.length; i += 2) {
            values[TABLE.indexOf(replacements[i])] = replacements[i + 1];
        }
        return Row.of(TABLE, values);
    }

    /** The row, with NULL in all but its key. */
    static Row nulls() {
        return Row.of(TABLE, Arrays.copyOf(new String[] {VALUES.get(0)}, VALUES.size()));
    }

    static Change change(Operation operation, Row before, Row after) {
        return Change.of(operation, before, after, ORIGIN, 1);
    }
}
