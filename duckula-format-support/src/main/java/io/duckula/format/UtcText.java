package io.duckula.format;

import io.duckula.plugin.change.Row;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Prints a TIMESTAMP as a session in UTC would. */
public final class UtcText {
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private UtcText() {}

    /** The zero value stays as it is. */
    public static String of(Row row, int column) {
        String text = row.text(column);
        Instant instant = row.instant(column);
        int fraction = text.indexOf('.');
        return instant == null ? text : SECONDS.format(instant) + (fraction < 0 ? "" : text.substring(fraction));
    }
}
