package io.duckula.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.Template;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where the rows of one version of a table go. A name is made of texts with the row's values between them. Where it has several values, what
 * separates them is escaped within each, so two rows with different values never share a name.
 */
final class TableKeys {
    private static final String SEPARATOR = ":";
    private static final char ESCAPE = '\\';

    private final Table table;
    private final KeyLayout layout;
    private final List<String> literals = new ArrayList<>();
    private final List<Integer> columns = new ArrayList<>();

    /** Those of the columns that the template names itself. */
    private final List<Integer> named = new ArrayList<>();

    private final String separators;
    private final List<byte[]> fields;
    private final Map<ByteBuffer, Integer> columnsByField = new HashMap<>();

    /** Throws {@link FatalException} if the table does not fit its rule. */
    TableKeys(Table table, String instance) {
        this.table = table;
        this.layout = KeyLayout.of(table.rule());
        for (String part :
                layout.name().split(KeyLayout.SPLIT_VALUE, layout.type().isKeyed() ? 2 : 1)) {
            if (!literals.isEmpty()) {
                List<Integer> key = keyColumns(table);
                columns.addAll(key);
                literals.addAll(Collections.nCopies(key.size() - 1, SEPARATOR));
            }
            Template template = Template.parseKeepingBraces(part)
                    .forTable(table.database(), table.name(), instance, name -> escape(name, SEPARATOR));
            named.addAll(template.columnsOf(table));
            columns.addAll(template.columnsOf(table));
            literals.addAll(template.literals());
        }
        this.separators = literals.stream()
                .limit(columns.size())
                .skip(1)
                .filter(text -> !text.isEmpty())
                .map(text -> text.substring(0, 1))
                .collect(Collectors.joining("", SEPARATOR, ""));
        this.fields = table.columns().stream()
                .map(column -> column.name().getBytes(UTF_8))
                .toList();
        fields.forEach(field -> columnsByField.put(ByteBuffer.wrap(field), columnsByField.size()));
    }

    private static List<Integer> keyColumns(Table table) {
        String named = table.rule().item("splitkey");
        List<Integer> columns = named == null
                ? table.key()
                : Arrays.stream(named.split(",", -1))
                        .map(name -> table.indexOf(name.strip()))
                        .toList();
        if (columns.isEmpty()) {
            throw new FatalException(
                    RedisCodes.NO_KEY,
                    table.qualifiedName() + " has no key, so its rows cannot be told apart in Redis.",
                    "Add a primary key, name unique columns with the rule item splitkey, or leave the table out.");
        }
        if (columns.contains(-1)) {
            throw new FatalException(
                    RedisCodes.NO_KEY,
                    table.qualifiedName() + " lacks a column of the splitkey '" + named + "'.",
                    "Correct the rule.");
        }
        return columns;
    }

    KeyLayout layout() {
        return layout;
    }

    KeyLayout.Type type() {
        return layout.type();
    }

    /** What every name starts with. */
    String prefix() {
        return literals.get(0);
    }

    /** Whether all rows have one name, which is then the {@link #prefix}. */
    boolean isFixed() {
        return columns.isEmpty();
    }

    /** The texts before, between and after the values. Those of the row's key count as one. */
    List<String> outline() {
        return named.isEmpty() && !isFixed() ? List.of(prefix(), literals.get(columns.size())) : literals;
    }

    /** Null unless rows replace each other. */
    @Nullable
    Location location() {
        return type().isKeyed() && type() != KeyLayout.Type.INVALIDATE
                ? Location.of("the Redis keys " + String.join(KeyLayout.SPLIT_VALUE, outline()), columns)
                : null;
    }

    /** The column that a hash keeps under this field, or -1. */
    int columnOf(byte[] field) {
        return columnsByField.getOrDefault(ByteBuffer.wrap(field), -1);
    }

    byte[] field(int column) {
        return fields.get(column);
    }

    boolean moves(Row before, Row after) {
        for (int column : columns) {
            if (!before.sameValue(column, after)) {
                return true;
            }
        }
        return false;
    }

    /** Whether it has NULL where the template wants a value, so that nothing was ever written under its name. */
    boolean namesNothing(Row row) {
        for (int column : named) {
            if (row.isPresent(column) && !row.hasValue(column)) {
                return true;
            }
        }
        return false;
    }

    String keyOf(Row row) {
        StringBuilder key = new StringBuilder(prefix());
        for (int index = 0; index < columns.size(); index++) {
            String part = part(row, columns.get(index));
            key.append(columns.size() == 1 ? part : escape(part, separators)).append(literals.get(index + 1));
        }
        return key.toString();
    }

    private static String escape(String part, String special) {
        StringBuilder escaped = new StringBuilder(part.length());
        for (int at = 0; at < part.length(); at++) {
            char next = part.charAt(at);
            escaped.append(next == ESCAPE || special.indexOf(next) >= 0 ? "\\" : "")
                    .append(next);
        }
        return escaped.toString();
    }

    private String part(Row row, int column) {
        if (!row.hasValue(column)) {
            throw new BadRowException(
                    RedisCodes.BAD_ROW,
                    "A row of " + table.qualifiedName() + " has no value in " + table.columnName(column)
                            + ", which its Redis key needs.",
                    "Name columns that are never NULL in its key or splitkey, and let no filter remove them.");
        }
        Instant instant = table.columns().get(column).type() == ColumnType.TIMESTAMP ? row.instant(column) : null;
        if (instant != null) {
            // When clocks go back, two instants print alike.
            ZonedDateTime time = instant.atZone(table.zone());
            if (!time.equals(time.withEarlierOffsetAtOverlap())) {
                return row.text(column) + time.getOffset();
            }
        }
        return row.text(column);
    }

    /** The columns that a key holds, as a row; null if it is none of this table's. */
    @Nullable
    Row rowOf(String key) {
        String suffix = literals.get(columns.size());
        int end = key.length() - suffix.length();
        if (end < prefix().length() || !key.startsWith(prefix()) || !key.endsWith(suffix)) {
            return null;
        }
        String[] values = new String[fields.size()];
        BitSet absent = new BitSet();
        absent.set(0, values.length);
        int at = prefix().length();
        for (int index = 0; index < columns.size(); index++) {
            StringBuilder value = new StringBuilder();
            while (at < end && (columns.size() == 1 || separators.indexOf(key.charAt(at)) < 0)) {
                at += columns.size() > 1 && key.charAt(at) == ESCAPE && at + 1 < end ? 1 : 0;
                value.append(key.charAt(at++));
            }
            if (!key.startsWith(literals.get(index + 1), at)) {
                return null;
            }
            at += literals.get(index + 1).length();
            values[columns.get(index)] = value.toString();
            absent.clear(columns.get(index));
        }
        return at == key.length() ? Row.of(table, values, absent) : null;
    }
}
