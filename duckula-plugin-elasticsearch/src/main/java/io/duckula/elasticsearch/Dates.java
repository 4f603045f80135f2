package io.duckula.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts dates to the formats of their fields. One that the calendar lacks, such as 0000-00-00, is left out. */
final class Dates {
    private static final Pattern MYSQL_FORM =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?)?");

    private Dates() {}

    private interface Form {
        void write(Instant instant, Row row, int column, ByteSink sink);
    }

    static boolean isDate(ColumnType type) {
        return type == ColumnType.DATE || type == ColumnType.DATETIME || type == ColumnType.TIMESTAMP;
    }

    /** When clocks go back, two TIMESTAMPs print alike. In an id, the later one is followed by its offset. */
    static String repeatedHourMark(Row row, int column) {
        Instant instant = row.table().columns().get(column).type() == ColumnType.TIMESTAMP ? row.instant(column) : null;
        if (instant == null) {
            return "";
        }
        ZonedDateTime time = instant.atZone(row.table().zone());
        return time.equals(time.withEarlierOffsetAtOverlap())
                ? ""
                : time.getOffset().getId();
    }

    static boolean isMysqlForm(String text) {
        return MYSQL_FORM.matcher(text).matches();
    }

    static FieldWriter epochMillis(ColumnType type) {
        return converting(type, (instant, row, column, sink) -> sink.writeDecimal(instant.toEpochMilli()));
    }

    static FieldWriter writer(ColumnType type, JsonNode field) {
        String format = field.path("format").asText("strict_date_optional_time||epoch_millis");
        boolean takesIso = format.matches(".*\\b(strict_)?date_(optional_)?time(_nanos)?\\b.*");
        boolean nanos = Mappings.typeOf(field).equals("date_nanos");
        if (format.contains("epoch_millis") && !(nanos && takesIso)) {
            return takesIso ? converting(type, millisUnlessMisread(format)) : epochMillis(type);
        }
        if (takesIso) {
            return converting(type, (instant, row, column, sink) -> SearchJson.writeString(instant.toString(), sink));
        }
        return format.contains("epoch_second")
                ? converting(type, (instant, row, column, sink) -> sink.writeDecimal(instant.getEpochSecond()))
                : converting(type, (instant, row, column, sink) -> FieldConverters.string(row, column, sink));
    }

    /**
     * Elasticsearch 7 refuses a negative number that is not a whole second, and a format that tries dates first takes a short
     * or negative number for a year. Such instants are written as text.
     */
    private static Form millisUnlessMisread(String format) {
        boolean yearsFirst = format.matches(".*date_optional_time.*epoch_millis.*");
        return (instant, row, column, sink) -> {
            long millis = instant.toEpochMilli();
            boolean likeAYear = millis > -10_000_000_000L && millis < 10_000 && millis != 0;
            if ((millis < 0 && millis % 1000 != 0) || (yearsFirst && likeAYear)) {
                SearchJson.writeString(Instant.ofEpochMilli(millis).toString(), sink);
            } else {
                sink.writeDecimal(millis);
            }
        };
    }

    /** A message may not tell a column's type, so text in MySQL's form counts as a date too. */
    private static FieldWriter converting(ColumnType type, Form form) {
        if (type == ColumnType.YEAR) {
            return (row, column, sink) -> write(
                    row.longValue(column) == 0 ? null : parse(row.text(column) + "-01-01", row),
                    form,
                    row,
                    column,
                    sink);
        }
        if (isDate(type)) {
            return (row, column, sink) -> write(row.instant(column), form, row, column, sink);
        }
        return (row, column, sink) -> isMysqlForm(row.text(column))
                ? write(parse(row.text(column), row), form, row, column, sink)
                : FieldConverters.number(row, column, sink);
    }

    private static boolean write(@Nullable Instant instant, Form form, Row row, int column, ByteSink sink) {
        if (instant != null) {
            form.write(instant, row, column, sink);
        }
        return instant != null;
    }

    private static @Nullable Instant parse(String text, Row row) {
        try {
            return LocalDateTime.parse(text.contains(" ") ? text.replace(' ', 'T') : text + "T00:00")
                    .atZone(row.table().zone())
                    .toInstant();
        } catch (DateTimeException notInTheCalendar) {
            return null;
        }
    }
}
