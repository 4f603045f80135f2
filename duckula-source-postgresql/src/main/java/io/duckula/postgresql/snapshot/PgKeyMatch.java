package io.duckula.postgresql.snapshot;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.postgresql.PgCodes;
import io.duckula.postgresql.connection.PgSql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the rows that have some keys: the server picks the candidates by its own equality, and their exact values decide. */
public final class PgKeyMatch {
    private static final Pattern EMPTY_FRACTION = Pattern.compile("\\.0*$|(?<=\\.\\d{0,5}[1-9])0+$");

    private final List<Column> columns = new ArrayList<>();

    /** {@code given} is the table of the keys. If it has no key, the source's is used. */
    PgKeyMatch(Table source, Table given) {
        Table keyed = given.key().isEmpty() ? source : given;
        if (keyed.key().isEmpty()) {
            throw new BadRowException(
                    PgCodes.LOOKUP,
                    "The table " + source.qualifiedName() + " has no key, so its rows cannot be looked up.",
                    "Give it a primary key.");
        }
        for (int position : keyed.key()) {
            String name = keyed.columnName(position);
            int index = source.indexOf(name);
            if (index < 0) {
                throw new BadRowException(
                        PgCodes.LOOKUP,
                        "The table " + source.qualifiedName() + " no longer has the key column " + name + ".",
                        "Run `duckula resync`.");
            }
            columns.add(source.columns().get(index));
        }
    }

    /** A condition that holds for the rows with any of these values in the columns. A value is a row's text, or null. */
    public static String among(List<Column> columns, List<? extends List<? extends @Nullable String>> keys) {
        if (columns.size() == 1 && keys.stream().allMatch(key -> key.get(0) != null)) {
            return keys.stream()
                    .map(key -> literal(columns.get(0), requireNonNull(key.get(0))))
                    .distinct()
                    .collect(Collectors.joining(", ", PgSql.name(columns.get(0).name()) + " IN (", ")"));
        }
        return keys.stream()
                .map(key -> IntStream.range(0, columns.size())
                        .mapToObj(part -> equalTo(columns.get(part), key.get(part)))
                        .collect(Collectors.joining(" AND ", "(", ")")))
                .collect(Collectors.joining(" OR ", "(", ")"));
    }

    private static String equalTo(Column column, @Nullable String text) {
        return PgSql.name(column.name()) + (text == null ? " IS NULL" : " = " + literal(column, text));
    }

    static String literal(Column column, String text) {
        return column.type().isBinary() ? "decode(" + PgSql.literal(text) + ", 'base64')" : PgSql.literal(text);
    }

    String condition(List<? extends Row> keys) {
        return among(columns, keys.stream().map(this::values).toList());
    }

    /** What is equal for a key and for the row that has it. */
    List<@Nullable String> identity(Row row) {
        List<@Nullable String> identity = values(row);
        for (int part = 0; part < identity.size(); part++) {
            String text = identity.get(part);
            identity.set(part, text == null ? null : canonical(columns.get(part).type(), text));
        }
        return identity;
    }

    private List<@Nullable String> values(Row row) {
        List<@Nullable String> values = new ArrayList<>();
        for (Column column : columns) {
            int index = row.table().indexOf(column.name());
            if (index < 0 || !row.isPresent(index)) {
                throw new BadRowException(
                        PgCodes.LOOKUP,
                        "A row of " + row.table().qualifiedName()
                                + " cannot be looked up, because it lacks the key column " + column.name() + ".",
                        "Have its sender include the whole key.");
            }
            values.add(row.textOrNull(index));
        }
        return values;
    }

    /** A target may give a number or a time back with other digits, and the same value. */
    private static String canonical(ColumnType type, String text) {
        try {
            return switch (type) {
                case SMALLINT, INT, BIGINT, DECIMAL ->
                    new BigDecimal(text).stripTrailingZeros().toString();
                case FLOAT -> Float.toString(Float.parseFloat(text));
                case DOUBLE -> Double.toString(Double.parseDouble(text));
                case TIME, DATETIME -> EMPTY_FRACTION.matcher(text).replaceFirst("");
                default -> text;
            };
        } catch (NumberFormatException notFinite) {
            return text;
        }
    }
}
