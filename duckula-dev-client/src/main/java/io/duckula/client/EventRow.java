package io.duckula.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Base64;
import java.util.Collections;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One image of a row. Immutable.
 *
 * <p>Every getter returns null for NULL, and throws {@link NoSuchElementException} for a column that is <em>absent</em>:
 * one that the image does not carry. A value that does not have the asked form gives an {@link
 * IllegalArgumentException} naming the column. Names are compared exactly.
 */
public final class EventRow {
    private static final Pattern TIME = Pattern.compile("(-?)(\\d{2,3}):(\\d\\d):(\\d\\d(?:\\.\\d{1,9})?)");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?)?");

    private final EventTable table;
    private final Map<String, @Nullable String> values;

    /** Takes over the map, which has an entry for each present column. */
    EventRow(EventTable table, Map<String, @Nullable String> values) {
        this.table = table;
        this.values = values;
    }

    /** Returns the text of each present column, in table order, with null for NULL. The map cannot be changed. */
    public Map<String, @Nullable String> values() {
        return Collections.unmodifiableMap(values);
    }

    /** Returns whether the image carries this column, be it as NULL. */
    public boolean isPresent(String column) {
        return values.containsKey(column);
    }

    /** Returns whether the column is present and NULL. */
    public boolean isNull(String column) {
        return isPresent(column) && values.get(column) == null;
    }

    /** Returns any value as MySQL prints it; binary values are Base64. */
    public @Nullable String getString(String column) {
        if (!isPresent(column)) {
            throw new NoSuchElementException(
                    "This row of " + tableName() + " has no column " + column + ", only " + values.keySet());
        }
        return values.get(column);
    }

    /** Returns a whole number that fits a long. For BIGINT UNSIGNED and BIT(64), use {@link #getBigInteger}. */
    public @Nullable Long getLong(String column) {
        return convert(column, "a long", Long::valueOf);
    }

    /** Returns any whole number exactly. */
    public @Nullable BigInteger getBigInteger(String column) {
        return convert(column, "a whole number", BigInteger::new);
    }

    /** Returns any number exactly, with its scale. */
    public @Nullable BigDecimal getBigDecimal(String column) {
        return convert(column, "a number", BigDecimal::new);
    }

    /** Returns any number, rounded to the nearest double. */
    public @Nullable Double getDouble(String column) {
        return convert(column, "a number", Double::valueOf);
    }

    /**
     * Returns the bytes of a binary column, or the UTF-8 text of another. A column of {@link SqlType#UNKNOWN} type, as
     * every string of the format {@code json} is, counts as binary.
     */
    public byte @Nullable [] getBytes(String column) {
        boolean base64 = table.columns().stream()
                .anyMatch(it -> it.name().equals(column) && (it.type().isBinary() || it.type() == SqlType.UNKNOWN));
        return convert(column, "Base64", text -> base64 ? Base64.getDecoder().decode(text) : text.getBytes(UTF_8));
    }

    /** Returns the day of a DATE, DATETIME or TIMESTAMP; null also for one that the calendar lacks, such as 0000-00-00. */
    public @Nullable LocalDate getLocalDate(String column) {
        LocalDateTime dateTime = getLocalDateTime(column);
        return dateTime == null ? null : dateTime.toLocalDate();
    }

    /**
     * Returns a DATETIME, a TIMESTAMP as the clock of {@link EventTable#zone()} shows it, or the start of a DATE; null also
     * for a day that the calendar lacks, such as 0000-00-00.
     */
    public @Nullable LocalDateTime getLocalDateTime(String column) {
        String text = convert(column, "a date", value -> matching(DATE, value).group());
        if (text == null) {
            return null;
        }
        try {
            return text.contains(" ")
                    ? LocalDateTime.parse(text.replace(' ', 'T'))
                    : LocalDate.parse(text).atStartOfDay();
        } catch (DateTimeException notInTheCalendar) {
            return null;
        }
    }

    /** Returns a TIME, which may be negative or longer than a day. */
    public @Nullable Duration getDuration(String column) {
        return convert(
                column, "a time", text -> Duration.parse(matching(TIME, text).replaceFirst("$1PT$2H$3M$4S")));
    }

    private static Matcher matching(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.matches()) {
            throw new IllegalArgumentException("The text does not match " + pattern);
        }
        return matcher;
    }

    private <T> @Nullable T convert(String column, String form, Function<String, T> parse) {
        String text = getString(column);
        try {
            return text == null ? null : parse.apply(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The value of " + tableName() + "." + column + " is not " + form, e);
        }
    }

    private String tableName() {
        return table.database() + "." + table.name();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EventRow row && table.equals(row.table) && values.equals(row.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return values.toString();
    }
}
