package io.duckula.task.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.source.catalog.TableName;
import io.duckula.task.value.MysqlCharsets;
import io.duckula.task.value.SqlNames;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Learns the true text of ENUM and SET labels that information_schema shows with a question mark, by making the server
 * print a value that uses them. It only reads. What it cannot learn stays doubtful.
 */
record LabelRecovery(Queries queries, boolean mariaDb) {
    /** Bounds each search of a table for a row that uses a label. */
    private static final int SEARCH_MILLIS = 5000;

    private static final int ER_QUERY_TIMEOUT = 3024;

    ColumnSchema recover(TableName table, ColumnSchema column) throws SQLException {
        List<String> labels = new ArrayList<>(column.labels());
        Set<Integer> doubtful = new HashSet<>(column.doubtfulLabels());
        boolean set = column.dataType().equals("set");
        try {
            for (int index : new TreeSet<>(doubtful)) {
                String number = Long.toUnsignedString(set ? 1L << index : index + 1);
                String sql = mariaDb ? fromType(table, column, number) : fromRows(table, column, number);
                queries.forEachRow(sql, row -> {
                    String value = new String(row.getBytes(1), UTF_8);
                    long earlierMembers = Long.parseUnsignedLong(row.getString(2)) & ((1L << index) - 1);
                    String[] members = value.split(",", -1);
                    // An empty first member is printed without its comma.
                    int position = Long.bitCount(labels.get(0).isEmpty() ? earlierMembers & ~1L : earlierMembers);
                    if (!set || position < members.length) {
                        labels.set(index, set ? members[position] : value);
                        doubtful.remove(index);
                    }
                });
            }
        } catch (SQLException failure) {
            if (!Queries.concernsTable(failure) && failure.getErrorCode() != ER_QUERY_TIMEOUT) {
                throw failure;
            }
        }
        return column.withLabels(labels, doubtful);
    }

    /** In MariaDB a recursive query's column keeps the type of its first row, so a number stored in it becomes the label. */
    private static String fromType(TableName table, ColumnSchema column, String number) {
        return "WITH RECURSIVE probe (label, step) AS (SELECT t." + SqlNames.quote(column.name())
                + ", 0 FROM (SELECT 1) one LEFT JOIN " + SqlNames.quote(table) + " t ON FALSE UNION ALL SELECT "
                + number
                + ", 1 FROM probe WHERE step = 0) SELECT " + printed("label", column) + ", " + number
                + " FROM probe WHERE step = 1";
    }

    private static String fromRows(TableName table, ColumnSchema column, String number) {
        String name = SqlNames.quote(column.name());
        String test = column.dataType().equals("set") ? " & " : " = ";
        return "SELECT /*+ MAX_EXECUTION_TIME(" + SEARCH_MILLIS + ") */ " + printed(name, column) + ", CAST(" + name
                + " AS UNSIGNED) FROM " + SqlNames.quote(table) + " WHERE " + name + test + number + " LIMIT 1";
    }

    private static String printed(String expression, ColumnSchema column) {
        return column.charset().equals(MysqlCharsets.BINARY) ? expression : "CONVERT(" + expression + " USING utf8mb4)";
    }
}
