package io.duckula.task.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.value.SqlNames;
import io.duckula.task.value.TextLiterals;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** Values as SQL for a {@link MysqlSnapshotReader}'s session. Whatever a text holds, it never becomes more than one value. */
final class KeyLiterals {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,400}(\\.\\d{1,400})?([eE][-+]?\\d{1,3})?");
    private static final String DAY = "\\d{4}-(0\\d|1[0-2])-([0-2]\\d|3[01])";
    private static final String MINUTES = ":[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?";
    private static final Pattern DATE = Pattern.compile(DAY + "( ([01]\\d|2[0-3])" + MINUTES + ")?");
    private static final Pattern TIME = Pattern.compile("-?\\d{2,3}" + MINUTES);
    private static final Pattern EMPTY_FRACTION = Pattern.compile("\\.0*$|(?<=\\.\\d{0,5}[1-9])0+$");
    private static final DateTimeFormatter PRINTED =
            DateTimeFormatter.ofPattern("''uuuu-MM-dd HH:mm:ss.SSSSSS''", Locale.ROOT);

    private KeyLiterals() {}

    /** The expression to select for {@link #ofSent}. An ENUM or SET is a number here, since that is what it sorts by. */
    public static String sortExpression(ColumnSchema column) {
        if (column.type() == ColumnType.DOUBLE) {
            return SqlNames.quote(column.name()) + " * 1e0";
        }
        return column.labels().isEmpty()
                ? ColumnForms.expression(column)
                : "CAST(" + SqlNames.quote(column.name()) + " AS UNSIGNED)";
    }

    /** The very value that the server sent for {@link #sortExpression}. */
    public static String ofSent(ColumnSchema column, byte[] sent) {
        if (column.type().isBinary()) {
            return TextLiterals.hex(sent);
        }
        if (column.labels().isEmpty() && !column.charset().isEmpty()) {
            return "_" + introducer(column) + " " + TextLiterals.hex(sent);
        }
        String text = new String(sent, UTF_8);
        return switch (column.type()) {
            case FLOAT, DOUBLE -> text.contains("e") ? text : text + "e0";
            case DATE, DATETIME, TIMESTAMP -> "'" + text + "'";
            case TIME -> time(text);
            case CHAR -> TextLiterals.of(text);
            default -> text;
        };
    }

    /**
     * The stored values that print as this text: none if the type has no such value, and two for a TIMESTAMP in the hour
     * that clocks repeat, the earlier first.
     */
    public static List<String> ofText(ColumnSchema column, String text, ZoneId zone) {
        ColumnType type = column.type();
        if (type.isBinary()) {
            return ofBase64(text);
        }
        if (isNumber(type)) {
            return NUMBER.matcher(text).matches() ? ofNumber(column, text) : List.of();
        }
        return switch (type) {
            case DATE, DATETIME -> DATE.matcher(text).matches() ? List.of("'" + text + "'") : List.of();
            case TIMESTAMP -> DATE.matcher(text).matches() ? ofTimestamp(text, zone) : List.of();
            case TIME -> TIME.matcher(text).matches() ? List.of(time(text)) : List.of();
            default -> List.of(TextLiterals.of(text));
        };
    }

    /** The stored values that a row's value may stand for. */
    static List<String> candidates(SnapshotTable source, ColumnSchema column, Row row, int index) {
        String text = row.text(index);
        String collation = source.collation(column);
        if (column.charset().isEmpty() || column.charset().equals("utf8mb4") || collation.isEmpty()) {
            return ofText(column, text, source.table().zone());
        }
        // The server refuses to compare a column with a character that its charset lacks, but converts it when asked.
        List<String> literals = new ArrayList<>();
        String collate = " COLLATE " + SqlNames.quote(collation);
        literals.add(converted(column, text) + collate);
        if (text.contains("\\")) {
            // The Japanese charsets have a second backslash, and a conversion chooses that one.
            literals.add("REPLACE(" + converted(column, text) + ", " + converted(column, "\\") + ", _"
                    + introducer(column) + " X'5c')" + collate);
        }
        String exact = column.labels().isEmpty() ? row.exactLiteral(index) : null;
        if (exact != null && exact.matches("X'\\p{XDigit}*'")) {
            literals.add("_" + introducer(column) + " " + exact);
        }
        return literals;
    }

    /** A value's text without what does not tell values apart, such as zeros at the end of a fraction. */
    static String canonical(ColumnSchema column, String text) {
        if (isNumber(column.type())) {
            return NUMBER.matcher(text).matches()
                    ? new BigDecimal(text).stripTrailingZeros().toString()
                    : text;
        }
        return switch (column.type()) {
            case TIME, DATETIME, TIMESTAMP -> EMPTY_FRACTION.matcher(text).replaceFirst("");
            default -> text;
        };
    }

    private static boolean isNumber(ColumnType type) {
        return type.isIntegral() || type == ColumnType.DECIMAL || type == ColumnType.FLOAT || type == ColumnType.DOUBLE;
    }

    private static List<String> ofNumber(ColumnSchema column, String text) {
        ColumnType type = column.type();
        if (type != ColumnType.FLOAT && type != ColumnType.DOUBLE) {
            return List.of(new BigDecimal(text).toPlainString());
        }
        double value = Double.parseDouble(text);
        // A column declared as (M,D) rounds the fraction apart from the rest, which can change the last bits.
        double unit = Math.pow(10, column.scale());
        double rounded =
                column.length() == 0 ? value : Math.floor(value) + Math.rint((value - Math.floor(value)) * unit) / unit;
        DoubleStream values = type == ColumnType.FLOAT
                ? DoubleStream.of(Float.parseFloat(text), (float) rounded)
                : DoubleStream.of(value, rounded);
        return values.filter(Double::isFinite)
                .distinct()
                .mapToObj(Double::toString)
                .map(printed -> printed.contains("E") ? printed : printed + "e0")
                .toList();
    }

    private static List<String> ofBase64(String text) {
        try {
            return List.of(TextLiterals.hex(Base64.getDecoder().decode(text)));
        } catch (IllegalArgumentException notBase64) {
            return List.of();
        }
    }

    private static List<String> ofTimestamp(String text, ZoneId zone) {
        LocalDateTime wallClock = ServerText.wallClock(text.getBytes(UTF_8), 0, text.length());
        if (wallClock == null) {
            return text.startsWith("0000-00-00") ? List.of("'0000-00-00 00:00:00'") : List.of();
        }
        return zone.getRules().getValidOffsets(wallClock).stream()
                .map(offset -> wallClock.minusSeconds(offset.getTotalSeconds()))
                .filter(utc -> utc.getYear() > 0 && utc.getYear() <= 9999)
                .map(PRINTED::format)
                .toList();
    }

    private static String converted(ColumnSchema column, String text) {
        return "CONVERT(" + TextLiterals.of(text) + " USING " + introducer(column) + ")";
    }

    private static String time(String text) {
        return "CAST('" + text + "' AS TIME(6))";
    }

    /** MySQL 5.7 knows utf8mb3 only by its old name here, which every later release still takes. */
    private static String introducer(ColumnSchema column) {
        return column.charset().equals("utf8mb3") ? "utf8" : column.charset();
    }
}
