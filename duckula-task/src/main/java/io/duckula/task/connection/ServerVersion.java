package io.duckula.task.connection;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A server's flavour and release.
 *
 * @param number as versioned comments count, such as 80402 for 8.4.2
 */
public record ServerVersion(int number, boolean mariaDb) {
    private static final Pattern RELEASE = Pattern.compile("([0-9]{1,2})\\.([0-9]{1,2})\\.([0-9]{1,3})");

    /** Reads what {@code VERSION()} or a binlog's first event says. */
    public static ServerVersion parse(String text) {
        Matcher release = RELEASE.matcher(text);
        int number = !release.lookingAt()
                ? 0
                : Integer.parseInt(release.group(1)) * 10_000
                        + Integer.parseInt(release.group(2)) * 100
                        + Math.min(99, Integer.parseInt(release.group(3)));
        return new ServerVersion(number, text.toLowerCase(Locale.ROOT).contains("maria"));
    }

    /** Whether this is MySQL, not MariaDB, of the given release or a later one. */
    public boolean isMysqlSince(int release) {
        return !mariaDb && number >= release;
    }
}
