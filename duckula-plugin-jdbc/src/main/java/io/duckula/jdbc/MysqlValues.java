package io.duckula.jdbc;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Gives MySQL the very values that the source holds. */
final class MysqlValues {
    private MysqlValues() {}

    static void write(Sql sql, ColumnMapping field, Row row) {
        int index = field.index();
        ColumnType type = field.source().type();
        String exact = exactLiteral(field, row);
        if (exact != null) {
            sql.append(exact);
        } else if (type.isBinary()) {
            sql.bind(row.bytes(index));
        } else if (type == ColumnType.TIMESTAMP) {
            sql.bind(Timestamps.inUtc(row, index));
        } else if (isNumber(type) && field.target().charset().isEmpty()) {
            writeNumber(sql, field, row.text(index));
        } else {
            sql.bind(row.text(index));
        }
    }

    private static boolean isNumber(ColumnType type) {
        return type.isIntegral() || type == ColumnType.DECIMAL || type == ColumnType.FLOAT || type == ColumnType.DOUBLE;
    }

    /** As a string, a number would be compared as a double, and taken for bytes by a BIT. */
    private static void writeNumber(Sql sql, ColumnMapping field, String text) {
        try {
            BigDecimal number = new BigDecimal(text);
            switch (field.target().family()) {
                // MySQL reads a FLOAT by way of a double, in which 0.1 is another number.
                case "float" -> sql.append(approximate(Float.parseFloat(text)));
                case "double" -> sql.append(approximate(Double.parseDouble(text)));
                default -> sql.bind(number);
            }
        } catch (NumberFormatException e) {
            throw new BadRowException(
                    JdbcCodes.BAD_ROW,
                    "The value of " + field.source().name() + " is not a number that its column can hold.",
                    "Check the plugins that change it, and the type of the target's column.");
        }
    }

    /** Only a number with an exponent is a double to MySQL. */
    private static String approximate(double number) {
        if (Double.isInfinite(number)) {
            throw new NumberFormatException();
        }
        String text = Double.toString(number);
        return text.contains("E") ? text : text + "E0";
    }

    /** The source's literal holds only for a column that is declared alike. */
    private static @Nullable String exactLiteral(ColumnMapping field, Row row) {
        Column source = field.source();
        TargetColumn target = field.target();
        return switch (source.type()) {
            case CHAR, VARCHAR, TEXT ->
                source.charset().equals(target.charset()) ? row.exactLiteral(field.index()) : null;
            case JSON -> target.family().equals("json") ? row.exactLiteral(field.index()) : null;
            case ENUM, SET -> {
                if (isErrorValue(field, row)) {
                    yield "0";
                }
                String number = row.exactLiteral(field.index());
                yield number != null && hasSameMembers(source, target) ? number : null;
            }
            default -> null;
        };
    }

    /** The catalog shows a question mark for each character beyond three bytes. */
    private static boolean hasSameMembers(Column source, TargetColumn target) {
        return source.declaredType().replaceAll("[^\\x00-\\uffff]", "?").equals(target.type());
    }

    /** Whether an ENUM holds what a lax session stores for an unknown label, and a strict one cannot write. */
    static boolean isErrorValue(ColumnMapping field, Row row) {
        return field.source().type() == ColumnType.ENUM
                && field.target().family().equals("enum")
                && "".equals(row.textOrNull(field.index()))
                && (!field.source().labels().contains("") || "0".equals(row.exactLiteral(field.index())));
    }

    static void writeIdentical(Sql sql, ColumnMapping field, Row row) {
        TargetColumn target = field.target();
        ColumnType type = field.source().type();
        // The rounding of DOUBLE(M,D) may store a neighbour of the number that it prints.
        boolean rounded = target.family().equals("double") && target.scale() >= 0;
        boolean printed = !target.charset().isEmpty() || target.family().equals("json") || rounded;
        if (type.isBinary()) {
            sql.append("CAST(" + field.quoted() + " AS BINARY)=").bind(row.bytes(field.index()));
        } else if (printed && type != ColumnType.TIMESTAMP) {
            sql.append("CAST(CONVERT(" + field.quoted() + " USING utf8mb4) AS BINARY)=")
                    .bind(row.bytes(field.index()));
        } else {
            write(sql.append(field.quoted() + "="), field, row);
        }
    }
}
