package io.duckula.jdbc;

import io.duckula.plugin.change.Row;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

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
}
