package io.duckula.serializer.sql;

import io.duckula.format.FormatCodes;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.LogicalType;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the INSERT, UPDATE and DELETE statements of one table for PostgreSQL, without their semicolon. */
record PostgresStatements(Table table) implements Statements {
    /** Under these, every text means what it meant when the source printed it. */
    static final List<String> SESSION = List.of(
            "SET client_encoding = 'UTF8';",
            "SET DateStyle = ISO;",
            "SET IntervalStyle = postgres;",
            "SET TimeZone = 'UTC';");

    @Override
    public void insert(Row row, ByteSink sink) {
        List<Integer> columns = stored().boxed().toList();
        sink.writeUtf8("INSERT INTO " + name() + join(columns, " (", ", ", ")", this::name) + " OVERRIDING SYSTEM VALUE"
                + join(columns, " VALUES (", ", ", ")", column -> literal(row, column)));
    }

    /** A value that stays as it is, is left out where that can be told, since an identity column takes no assignment. */
    @Override
    public void update(Row current, Row wanted, ByteSink sink) {
        List<Integer> changed = stored().filter(column ->
                        (wanted.isPresent(column) || current.isPresent(column)) && !current.sameValue(column, wanted))
                .boxed()
                .toList();
        List<Integer> columns =
                changed.isEmpty() ? stored().filter(wanted::isPresent).boxed().toList() : changed;
        sink.writeUtf8("UPDATE " + name()
                + join(columns, " SET ", ", ", "", column -> name(column) + " = " + literal(wanted, column))
                + where(current));
    }

    @Override
    public void delete(Row row, ByteSink sink) {
        sink.writeUtf8("DELETE FROM " + name() + where(row));
    }

    /** Without a key, one of the identical rows is meant. Not every type has an equality, so their texts are compared. */
    private String where(Row row) {
        if (!table.key().isEmpty()) {
            return join(table.key(), " WHERE ", " AND ", "", column -> name(column) + " = " + literal(row, column));
        }
        return " WHERE (tableoid, ctid) = (SELECT tableoid, ctid FROM " + name()
                + join(stored().boxed().toList(), " WHERE ", " AND ", " LIMIT 1)", column -> {
                    String value = literal(row, column);
                    if (!row.hasValue(column)) {
                        return "num_nulls(" + name(column) + ") = 1";
                    }
                    Column definition = table.columns().get(column);
                    return definition.type().isBinary() || definition.logicalType() == LogicalType.BOOLEAN
                            ? name(column) + " = " + value
                            : "num_nulls(" + name(column) + ") = 0 AND format('%s', " + name(column) + ") = " + value;
                });
    }

    private IntStream stored() {
        return IntStream.range(0, table.columns().size())
                .filter(column -> !table.columns().get(column).generated());
    }

    private static String join(
            List<Integer> columns, String before, String between, String after, Function<Integer, String> text) {
        return columns.stream().map(text).collect(Collectors.joining(between, before, after));
    }

    private String name() {
        return quote(table.database()) + "." + quote(table.name());
    }

    private String name(int column) {
        return quote(table.columnName(column));
    }

    private static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** It stays on one line, and has no type, so the server reads it as that of its column. */
    private String literal(Row row, int column) {
        if (!row.isPresent(column)) {
            throw new BadRowException(
                    FormatCodes.INCOMPLETE_ROW,
                    "The row lacks the column " + table.columnName(column) + ", which its statement needs.",
                    "PostgreSQL logs whole old rows only after: ALTER TABLE " + name() + " REPLICA IDENTITY FULL;");
        }
        if (!row.hasValue(column)) {
            return "NULL";
        }
        String text = table.columns().get(column).type().isBinary()
                ? "\\x" + HexFormat.of().formatHex(row.bytes(column))
                : row.text(column);
        if (text.chars().noneMatch(each -> each == '\\' || each < ' ')) {
            return "'" + text.replace("'", "''") + "'";
        }
        StringBuilder escaped = new StringBuilder("E'");
        text.chars()
                .forEach(each -> escaped.append(
                        each < ' '
                                ? "\\x" + HexFormat.of().toHexDigits((byte) each)
                                : Character.toString((char) each).repeat(each == '\\' || each == '\'' ? 2 : 1)));
        return escaped.append('\'').toString();
    }
}
