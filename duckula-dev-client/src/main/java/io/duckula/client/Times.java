package io.duckula.client;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Prints dates and times as MySQL does. */
final class Times {
    /** As the number of fraction digits: as many as the value needs, of none, three or six. */
    static final int AS_NEEDED = -1;

    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private Times() {}

    static int fractionDigits(String text) {
        int point = text.indexOf('.');
        return point < 0 ? 0 : text.length() - point - 1;
    }

    static String dateTime(Instant instant, ZoneId zone, int digits) {
        ZonedDateTime time = instant.atZone(zone);
        return SECONDS.format(time) + fraction(time.get(ChronoField.NANO_OF_SECOND), digits);
    }

    static String time(Duration time, int digits) {
        Duration size = time.abs();
        String sign = time.isNegative() ? "-" : "";
        return String.format(
                        Locale.ROOT,
                        "%s%02d:%02d:%02d",
                        sign,
                        size.toHours(),
                        size.toMinutesPart(),
                        size.toSecondsPart())
                + fraction(size.toNanosPart(), digits);
    }

    /** Never fewer digits than the value has. */
    private static String fraction(int nanos, int digits) {
        String all = Integer.toString(1_000_000_000 + nanos).substring(1);
        int needed = all.length();
        while (needed > 0 && all.charAt(needed - 1) == '0') {
            needed--;
        }
        int length = digits == AS_NEEDED ? (needed + 2) / 3 * 3 : Math.max(needed, Math.min(digits, all.length()));
        return length == 0 ? "" : "." + all.substring(0, length);
    }
}
