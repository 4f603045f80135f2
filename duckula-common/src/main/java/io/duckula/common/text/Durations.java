package io.duckula.common.text;

import io.duckula.plugin.InvalidInputException;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lengths of time. */
public final class Durations {
    private static final Pattern DURATION = Pattern.compile(
            "(?i)(?<number>\\d{1,9}) *(?:(?<hours>h|hours?)|(?<minutes>m|mins?|minutes?)|s|secs?|seconds?)?");

    private Durations() {}

    /**
     * A number of seconds, or a number with a unit, such as {@code 90s}, {@code 5m} or {@code 2 hours}.
     *
     * @throws InvalidInputException for anything else
     */
    public static Duration parse(String text) {
        Matcher parts = DURATION.matcher(UserInput.ascii(text));
        if (!parts.matches()) {
            throw new InvalidInputException(
                    UserInput.quote(text) + " is not a length of time.",
                    "Write a whole number of seconds from 0 up, or one with a unit, such as 90s, 5m or 2h.");
        }
        long unit = parts.group("hours") != null ? 3600 : parts.group("minutes") != null ? 60 : 1;
        return Duration.ofSeconds(unit * Long.parseLong(parts.group("number")));
    }
}
