package io.duckula.jdbc;

import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The types of the columns that are created in MySQL. */
final class MysqlTypes {
    /** A declared type may come from a foreign message, so nothing else becomes SQL. */
    private static final Pattern PLAIN_TYPE =
            Pattern.compile("(?!uuid|inet)[a-z]+(\\(\\d+(,\\d+)?\\))?( unsigned)?( zerofill)?");

    private static final Set<ColumnType> TEXTUAL =
            Set.of(ColumnType.CHAR, ColumnType.VARCHAR, ColumnType.TEXT, ColumnType.ENUM, ColumnType.SET);

    private MysqlTypes() {}

    static void write(Sql sql, Column column, boolean inKey, JdbcSession session) {
        boolean labelled = !column.labels().isEmpty();
        if (labelled) {
            sql.append(column.type() + "(")
                    .join(column.labels(), ",", sql::bind)
                    .append(")");
        } else if (PLAIN_TYPE.matcher(column.declaredType()).matches()) {
            sql.append(column.declaredType());
        } else {
            sql.append(widest(column, inKey));
        }
        if (TEXTUAL.contains(column.type())) {
            String charset = column.charset().matches("[a-z0-9]+") ? column.charset() : "utf8mb4";
            sql.append(" CHARACTER SET " + charset);
            if (inKey || labelled) {
                sql.append(" " + exactCollation(charset, session));
            }
        }
    }

    private static String widest(Column column, boolean inKey) {
        return switch (column.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> column.unsigned() ? "bigint unsigned" : "bigint";
            case BIT -> "bit(64)";
            case DECIMAL -> "decimal(65," + (column.scale() > 0 ? column.scale() : 30) + ")";
            case TIME, DATETIME, TIMESTAMP -> column.type() + "(6)";
            case FLOAT, DOUBLE, YEAR, DATE, JSON, GEOMETRY -> column.type().name();
            case TEXT -> "longtext";
            case BLOB -> "longblob";
            default -> {
                if (column.type().isBinary()) {
                    yield inKey ? "varbinary(255)" : "longblob";
                }
                yield inKey ? "varchar(255)" : "longtext";
            }
        };
    }

    /** Whatever the source's collation, values that it tells apart stay apart; trailing blanks too, if the server can. */
    private static String exactCollation(String charset, JdbcSession session) {
        List<String> unpadded = new ArrayList<>();
        session.query(
                Sql.of(
                        "SELECT COLLATION_NAME FROM information_schema.COLLATIONS WHERE COLLATION_NAME IN (?, ?) ORDER BY 1 DESC",
                        charset + "_nopad_bin",
                        charset + "_0900_bin"),
                row -> unpadded.add(row.getString(1)));
        return unpadded.isEmpty() ? "BINARY" : "COLLATE " + unpadded.get(0);
    }
}
