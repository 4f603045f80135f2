package io.duckula.ops.preflight;

import io.duckula.common.mysql.MysqlSession;
import io.duckula.common.mysql.read.SelectedRow;
import io.duckula.common.mysql.schema.TableName;
import io.duckula.common.mysql.value.TextLiterals;
import io.duckula.dump.chunk.TableSelection;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A source table among those whose rows share an area of the target.
 *
 * @param key the columns that pick an entry there
 * @param order the table's own key, by which its first rows are cheap to read
 * @param indexed whether the source can find a row by {@code key} without a scan
 */
record AreaTable(JobInput input, TableName name, Rule rule, List<Column> key, List<String> order, boolean indexed) {
    private static final int TABLES_IN_ONE_QUERY = 100;

    static AreaTable of(JobInput input, Located located, boolean indexed) {
        Table table = located.table();
        return new AreaTable(
                input,
                located.name(),
                table.rule(),
                located.keyColumns(),
                table.key().stream()
                        .map(column -> table.columns().get(column).name())
                        .toList(),
                indexed);
    }

    /** The same for a table that several jobs write. */
    List<Object> identity() {
        return List.of(input.instance().id(), name);
    }

    /** For each table of one instance in turn, the keys of some rows; none if the source refuses, as for a table that has gone.
     *
     * @param rows gives the SQL that picks them, {@link #first} or {@link #among}
     */
    static List<List<List<String>>> readKeys(
            List<AreaTable> tables, Function<AreaTable, String> rows, MysqlSession session) {
        List<List<List<String>>> keys = new ArrayList<>();
        tables.forEach(table -> keys.add(new ArrayList<>()));
        for (int from = 0; from < tables.size(); from += TABLES_IN_ONE_QUERY) {
            int to = Math.min(tables.size(), from + TABLES_IN_ONE_QUERY);
            if (!read(tables.subList(from, to), rows, session, keys.subList(from, to))) {
                for (int one = from; one < to; one++) {
                    read(tables.subList(one, one + 1), rows, session, keys.subList(one, one + 1));
                }
            }
        }
        return keys;
    }

    private static boolean read(
            List<AreaTable> tables,
            Function<AreaTable, String> rows,
            MysqlSession session,
            List<List<List<String>>> keys) {
        int width = tables.stream().mapToInt(table -> table.key.size()).max().orElse(0);
        String sql = IntStream.range(0, tables.size())
                .mapToObj(index -> tables.get(index).select(index, width, rows.apply(tables.get(index))))
                .collect(Collectors.joining(" UNION ALL "));
        return session.call(connection -> {
            try (Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery(sql)) {
                while (result.next()) {
                    List<String> key = new ArrayList<>();
                    for (int column = 0;
                            column < tables.get(result.getInt(1)).key.size();
                            column++) {
                        key.add(Objects.toString(result.getString(column + 2), ""));
                    }
                    keys.get(result.getInt(1)).add(key);
                }
                return true;
            } catch (SQLException refused) {
                if (!connection.isValid(0)) {
                    throw refused;
                }
                return false;
            }
        });
    }

    private String select(int number, int width, String rows) {
        StringBuilder sql = new StringBuilder("(SELECT " + number);
        for (int column = 0; column < width; column++) {
            sql.append(", ").append(column < key.size() ? asText(key.get(column)) : "NULL");
        }
        return sql + " FROM " + name.quoted() + rows + ")";
    }

    String first(int rows) {
        return (order.isEmpty()
                        ? ""
                        : order.stream().map(TableName::quote).collect(Collectors.joining(", ", " ORDER BY ", "")))
                + " LIMIT " + rows;
    }

    String among(List<List<String>> keys) {
        return " WHERE "
                + key.stream().map(column -> TableName.quote(column.name())).collect(Collectors.joining(", ", "(", ")"))
                + keys.stream()
                        .map(values -> IntStream.range(0, key.size())
                                .mapToObj(column -> literal(key.get(column), values.get(column)))
                                .collect(Collectors.joining(", ", "(", ")")))
                        .collect(Collectors.joining(", ", " IN (", ")"));
    }

    /** MySQL would compare a number with text as two doubles, and could then use no index. */
    private static String literal(Column column, String text) {
        if (column.type().isBinary()) {
            return "FROM_BASE64(" + TextLiterals.of(text) + ")";
        }
        return column.type().isIntegral() && text.matches("-?[0-9]+") ? text : TextLiterals.of(text);
    }

    /** As {@link Row#text} gives it, and in one collation, which a UNION needs. */
    private static String asText(Column column) {
        String quoted = TableName.quote(column.name());
        String text = column.type().isBinary() ? "REPLACE(TO_BASE64(" + quoted + "), CHAR(10), '')" : quoted;
        return "CONVERT(" + text + " USING utf8mb4) COLLATE utf8mb4_bin";
    }

    /** For each key in turn its row, or null if the job would not read one. */
    List<@Nullable SelectedRow> find(List<List<String>> keys, Instances instances) {
        Table keyed = Table.builder(name.database(), name.table())
                .columns(key)
                .key(IntStream.range(0, key.size()).boxed().toList())
                .build();
        List<Row> rows = keys.stream()
                .map(values -> Row.of(keyed, values.toArray(String[]::new)))
                .toList();
        try {
            return TableSelection.of(name, rule)
                    .find(instances.reader(input.instance()), rows)
                    .rows();
        } catch (BadRowException gone) {
            return Collections.nCopies(keys.size(), null);
        }
    }

    /** The key under which the target would keep a row; null if it is not sent as one row of this table. */
    @Nullable
    List<@Nullable String> keyInTarget(Row row) {
        List<Change> sent = input.deliver(row);
        Row after = sent.size() == 1 ? sent.get(0).after() : null;
        if (after == null || !JobView.nameOf(after.table()).equals(name)) {
            return null;
        }
        List<@Nullable String> values = new ArrayList<>();
        for (Column column : key) {
            int index = after.table().indexOf(column.name());
            values.add(index < 0 ? null : after.textOrNull(index));
        }
        return values;
    }
}
