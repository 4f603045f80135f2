package io.duckula.task.connector;

import io.duckula.common.source.catalog.KeyQuery;
import io.duckula.plugin.change.Column;
import io.duckula.task.connection.MysqlSession;
import io.duckula.task.value.SqlNames;
import io.duckula.task.value.TextLiterals;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Answers {@link KeyQuery}s, many in one statement. */
final class KeyQueries {
    private static final int TABLES_IN_ONE_QUERY = 100;

    private KeyQueries() {}

    /** A statement that is refused, as for a table that has gone, is tried again for each of its tables alone. */
    static List<List<List<String>>> run(List<KeyQuery> queries, MysqlSession session) {
        List<List<List<String>>> keys = new ArrayList<>();
        queries.forEach(query -> keys.add(new ArrayList<>()));
        for (int from = 0; from < queries.size(); from += TABLES_IN_ONE_QUERY) {
            int to = Math.min(queries.size(), from + TABLES_IN_ONE_QUERY);
            if (!read(queries.subList(from, to), session, keys.subList(from, to))) {
                for (int one = from; one < to; one++) {
                    read(queries.subList(one, one + 1), session, keys.subList(one, one + 1));
                }
            }
        }
        return keys;
    }

    private static boolean read(List<KeyQuery> queries, MysqlSession session, List<List<List<String>>> keys) {
        int width = queries.stream().mapToInt(query -> query.key().size()).max().orElse(0);
        String sql = IntStream.range(0, queries.size())
                .mapToObj(index -> select(index, width, queries.get(index)))
                .collect(Collectors.joining(" UNION ALL "));
        return session.call(connection -> {
            try (Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery(sql)) {
                while (result.next()) {
                    List<String> key = new ArrayList<>();
                    for (int column = 0;
                            column < queries.get(result.getInt(1)).key().size();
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

    private static String select(int number, int width, KeyQuery query) {
        StringBuilder sql = new StringBuilder("(SELECT " + number);
        for (int column = 0; column < width; column++) {
            sql.append(", ")
                    .append(column < query.key().size() ? asText(query.key().get(column)) : "NULL");
        }
        return sql + " FROM " + SqlNames.quote(query.table())
                + (query.among().isEmpty() ? first(query.order(), query.rows()) : among(query.key(), query.among()))
                + ")";
    }

    private static String first(List<String> order, int rows) {
        return (order.isEmpty()
                        ? ""
                        : order.stream().map(SqlNames::quote).collect(Collectors.joining(", ", " ORDER BY ", "")))
                + " LIMIT " + rows;
    }

    private static String among(List<Column> key, List<List<String>> keys) {
        return " WHERE "
                + key.stream().map(column -> SqlNames.quote(column.name())).collect(Collectors.joining(", ", "(", ")"))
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
        String quoted = SqlNames.quote(column.name());
        String text = column.type().isBinary() ? "REPLACE(TO_BASE64(" + quoted + "), CHAR(10), '')" : quoted;
        return "CONVERT(" + text + " USING utf8mb4) COLLATE utf8mb4_bin";
    }
}
