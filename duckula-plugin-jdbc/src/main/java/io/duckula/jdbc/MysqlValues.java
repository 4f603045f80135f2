package io.duckula.jdbc;

import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives MySQL the very values that the source holds. */
final class MysqlValues {
    private static final Pattern BEYOND_THREE_BYTES = Pattern.compile("[^\\x00-\\uffff]");

    private MysqlValues() {}

    static void write(Sql sql, ColumnMapping field, Row row) {
        String exact = exactLiteral(field, row);
        if (exact != null) {
            sql.append(exact);
            return;
        }
        if (field.plain()
                && field.to().kind() == TypeKind.INTEGER
                && field.source().type().isIntegral()
                && !field.source().unsigned()) {
            sql.append(Long.toString(row.longValue(field.index())));
            return;
        }
        Object value = field.plain() && field.to().kind() == TypeKind.TEXT
                ? row.text(field.index())
                : Conversion.of(field, row);
        if (value instanceof Float || value instanceof Double) {
            // MySQL reads a FLOAT by way of a double, and only a number with an exponent is a double to it.
            String text = Double.toString(((Number) value).doubleValue());
            sql.append(text.contains("E") ? text : text + "E0");
        } else {
            sql.bind(value);
        }
    }

    /** The source's literal holds only for a column that is declared alike. An error value is first written as a label. */
    private static @Nullable String exactLiteral(ColumnMapping field, Row row) {
        return switch (field.source().type()) {
            case CHAR, VARCHAR, TEXT ->
                field.source().charset().equals(field.target().charset())
                                && field.to().holds(field.from())
                        ? row.exactLiteral(field.index())
                        : null;
            case JSON -> field.to().kind() == TypeKind.JSON ? row.exactLiteral(field.index()) : null;
            case ENUM, SET ->
                isErrorValue(field, row)
                        ? (field.inKey() ? "0" : "1")
                        : field.sameLabels() ? row.exactLiteral(field.index()) : null;
            default -> null;
        };
    }

    /** The catalog shows a question mark for each character beyond three bytes. */
    static String asInCatalog(String label) {
        return BEYOND_THREE_BYTES.matcher(label).replaceAll("?");
    }

    /** Whether an ENUM holds what a lax session stores for an unknown label, and a strict one cannot write. */
    static boolean isErrorValue(ColumnMapping field, Row row) {
        return field.source().type() == ColumnType.ENUM
                && field.to().kind() == TypeKind.ENUM
                && "".equals(row.textOrNull(field.index()))
                && (!field.source().labels().contains("") || "0".equals(row.exactLiteral(field.index())));
    }
}
