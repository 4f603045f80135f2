package io.duckula.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where the rows of one version of a table go. Two rows with different keys never share a Redis key. */
final class TableKeys {
    private static final char SEPARATOR = ':';
    private static final char ESCAPE = '\\';
    private static final Pattern NAME_PLACEHOLDER = Pattern.compile("\\{(db|table)}");

    private final Table table;
    private final KeyLayout.Type type;
    private final String prefix;
    private final String suffix;
    private final List<Integer> columns;
    private final List<byte[]> fields;

    /** Throws {@link FatalException} if the table does not fit its rule. */
    TableKeys(Table table) {
        KeyLayout layout = KeyLayout.of(table.rule());
        this.table = table;
        this.type = layout.type();
        String[] parts = layout.name().split(KeyLayout.SPLIT_VALUE, type.isKeyed() ? 2 : 1);
        this.prefix = withNames(parts[0]);
        this.suffix = type.isKeyed() ? withNames(parts[1]) : "";
        this.columns = type.isKeyed() ? keyColumns(table) : List.of();
        this.fields = table.columns().stream()
                .map(column -> column.name().getBytes(UTF_8))
                .toList();
    }

    private String withNames(String template) {
        return NAME_PLACEHOLDER
                .matcher(template)
                .replaceAll(name ->
                        Matcher.quoteReplacement(escape(name.group(1).equals("db") ? table.database() : table.name())));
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

    KeyLayout.Type type() {
        return type;
    }

    /** What every key starts with; for a channel or a stream, its whole name. */
    String prefix() {
        return prefix;
    }

    String suffix() {
        return suffix;
    }

    /** Null for a channel or a stream. */
    @Nullable
    Location location() {
        return type.isKeyed()
                ? Location.of("the Redis keys " + prefix + KeyLayout.SPLIT_VALUE + suffix, columns)
                : null;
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

    String keyOf(Row row) {
        if (columns.size() == 1) {
            return prefix + part(row, columns.get(0)) + suffix;
        }
        StringJoiner key = new StringJoiner(String.valueOf(SEPARATOR), prefix, suffix);
        columns.forEach(column -> key.add(escape(part(row, column))));
        return key.toString();
    }

    private static String escape(String part) {
        return part.replace("\\", "\\\\").replace(":", "\\:");
    }

    private String part(Row row, int column) {
        if (!row.hasValue(column)) {
            throw new BadRowException(
                    RedisCodes.BAD_ROW,
                    "A row of " + table.qualifiedName() + " has no value in "
                            + table.columns().get(column).name() + ", which its Redis key needs.",
                    "Choose a splitkey that is never NULL, and let no filter remove it.");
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

    /** The key columns of the row that this key stands for; null if it is none of this table's. */
    @Nullable
    Row rowOf(String key) {
        if (key.length() < prefix.length() + suffix.length() || !key.startsWith(prefix) || !key.endsWith(suffix)) {
            return null;
        }
        String value = key.substring(prefix.length(), key.length() - suffix.length());
        List<String> parts = columns.size() == 1 ? List.of(value) : split(value);
        if (parts.size() != columns.size()) {
            return null;
        }
        String[] values = new String[fields.size()];
        BitSet absent = new BitSet();
        absent.set(0, values.length);
        for (int part = 0; part < parts.size(); part++) {
            values[columns.get(part)] = parts.get(part);
            absent.clear(columns.get(part));
        }
        return Row.of(table, values, absent);
    }

    private static List<String> split(String value) {
        List<String> parts = new ArrayList<>();
        StringBuilder part = new StringBuilder();
        boolean escaped = false;
        for (int at = 0; at < value.length(); at++) {
            char next = value.charAt(at);
            if (next == SEPARATOR && !escaped) {
                parts.add(part.toString());
                part.setLength(0);
            } else if (next != ESCAPE || escaped) {
                part.append(next);
            }
            escaped = next == ESCAPE && !escaped;
        }
        parts.add(part.toString());
        return parts;
    }
}
