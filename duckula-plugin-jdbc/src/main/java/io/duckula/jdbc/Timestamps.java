package io.duckula.jdbc;

import io.duckula.plugin.change.Row;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Every session is in UTC, since in other zones the hour that repeats in autumn cannot be written. */
final class Timestamps {
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private Timestamps() {}

    /** A TIMESTAMP's text in UTC; the zero value stays as it is. */
    static String inUtc(Row row, int column) {
        String text = row.text(column);
        Instant instant = row.instant(column);
        int fraction = text.indexOf('.');
        return instant == null ? text : SECONDS.format(instant) + (fraction < 0 ? "" : text.substring(fraction));
    }

    /** The inverse of {@link #inUtc}; null if the text is no time, or is the later of two that print alike in the zone. */
    static @Nullable String inZone(String utc, ZoneId zone) {
        int fraction = utc.contains(".") ? utc.indexOf('.') : utc.length();
        try {
            ZonedDateTime time =
                    Instant.from(SECONDS.parse(utc.substring(0, fraction))).atZone(zone);
            return time.equals(time.withEarlierOffsetAtOverlap())
                    ? SECONDS.withZone(zone).format(time) + utc.substring(fraction)
                    : null;
        } catch (DateTimeException notATime) {
            return null;
        }
    }
}
