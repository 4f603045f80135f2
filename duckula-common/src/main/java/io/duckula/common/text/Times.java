package io.duckula.common.text;

import io.duckula.plugin.InvalidInputException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a point in time in its common spellings, and refuses one that could mean two. */
public final class Times {
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
    private static final String MONTH = "(?<month>" + String.join("|", MONTHS) + ")[a-z]*+\\.?";
    private static final String DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th)?";
    private static final String YEAR = "(?<year>\\d{4})";
    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*+,? )?";
    private static final String REST = "(?:(?:t|,? |(?<=日))(?<clock>.+))?";

    /** ISO 8601 and its looser kin, its compact form, two orders with the month's name, and what date(1) prints. */
    private static final List<Pattern> DATES = List.of(
            Pattern.compile(YEAR + " ?[-/.年] ?(?<month>\\d{1,2}) ?[-/.月] ?(?<day>\\d{1,2})(?: ?日)?" + REST),
            Pattern.compile(YEAR + "(?<month>\\d\\d)(?<day>\\d\\d)(?:(?:[t ]|(?=\\d{6}$))(?<clock>.+))?"),
            Pattern.compile(WEEKDAY + DAY + "[ -]" + MONTH + ",?[ -]" + YEAR + REST),
            Pattern.compile(WEEKDAY + MONTH + " " + DAY + ",? " + YEAR + REST),
            Pattern.compile(WEEKDAY + MONTH + " " + DAY + " (?<clock>.+) " + YEAR));

    private static final Pattern YEAR_LAST =
            Pattern.compile("(?<first>\\d{1,2})([-/.])(?<second>\\d{1,2})\\2(?<year>\\d{4}|\\d\\d)" + REST);
    private static final Pattern COMPACT_CLOCK = Pattern.compile("^(\\d\\d)(\\d\\d)(\\d\\d)(?!\\d)");
    private static final Pattern CLOCK = Pattern.compile("(?<before>上午|下午)? ?(?<hour>\\d{1,2})"
            + "(?:[:时点](?<minute>\\d{1,2})(?:[:分](?<second>\\d{1,2})(?:[.,](?<fraction>\\d{1,9}))?)?)?[时点分秒]?"
            + " ?(?:(?<after>am|pm)\\b)? ?(?<zone>[-+a-z\\[].*)?");

    /** An offset decides, whatever name of a zone follows it. */
    private static final Pattern OFFSET =
            Pattern.compile("(z|utc|gmt|(?:utc|gmt)?[-+]\\d{1,2}(?::?\\d\\d)?)(?:\\[.*| [a-z(].*)?");

    private static final int LONGEST = 200;
    private static final int NOON = 12;
    private static final String EXAMPLE = "Write it as in 2026-03-01T14:30:00+08:00.";

    private Times() {}

    /**
     * The time that the text names, or null if it does not start with a date. A date alone means its midnight.
     *
     * @param zone for a time that names none
     * @throws InvalidInputException if it is impossible or ambiguous
     */
    public static @Nullable Instant parse(String text, ZoneId zone) {
        String shown = UserInput.ascii(UserInput.unquote(text)).replaceAll("\\s+", " ");
        if (shown.length() > LONGEST) {
            return null;
        }
        String time = shown.toLowerCase(Locale.ROOT);
        try {
            for (Pattern form : DATES) {
                Matcher date = form.matcher(time);
                if (date.matches()) {
                    int named = MONTHS.indexOf(date.group("month")) + 1;
                    int month = named > 0 ? named : number(date, "month");
                    return at(LocalDate.of(number(date, "year"), month, number(date, "day")), date, zone, shown);
                }
            }
            Matcher date = YEAR_LAST.matcher(time);
            return date.matches() ? at(withYearLast(date, shown), date, zone, shown) : null;
        } catch (DateTimeException e) {
            throw new InvalidInputException("'" + shown + "' is not a time: " + e.getMessage() + ".", EXAMPLE, e);
        }
    }

    private static LocalDate withYearLast(Matcher date, String shown) {
        int low = Math.min(number(date, "first"), number(date, "second"));
        int high = Math.max(number(date, "first"), number(date, "second"));
        if (date.group("year").length() == 2 || (high <= MONTHS.size() && low != high)) {
            throw new InvalidInputException(
                    "In the time '" + shown + "', the parts of the date could be read either way.",
                    "Write the year first and in full, as in 2026-03-01 14:30:00.");
        }
        return LocalDate.of(number(date, "year"), low, high);
    }

    private static Instant at(LocalDate day, Matcher date, ZoneId defaultZone, String shown) {
        String written = Objects.toString(date.group("clock"), "0");
        Matcher clock = CLOCK.matcher(COMPACT_CLOCK.matcher(written).replaceFirst("$1:$2:$3"));
        if (!clock.matches()) {
            throw new DateTimeException("what follows the date is no time of day");
        }
        LocalDateTime wallClock = day.atTime(timeOfDay(clock));
        ZoneId zone = clock.group("zone") == null ? defaultZone : zone(clock.group("zone"), shown);
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(wallClock);
        if (offsets.size() != 1) {
            throw new InvalidInputException(
                    "The time '" + shown + "' " + (offsets.isEmpty() ? "does not exist" : "happens twice") + " in "
                            + zone + ", where the clocks change then.",
                    "Add its offset from UTC, as in " + wallClock
                            + zone.getRules().getOffset(wallClock) + ".");
        }
        return wallClock.toInstant(offsets.get(0));
    }

    private static LocalTime timeOfDay(Matcher clock) {
        int hour = number(clock, "hour");
        String half = clock.group("before") != null ? clock.group("before") : clock.group("after");
        if (half != null) {
            boolean afternoon = half.equals("pm") || half.equals("下午");
            if (hour > NOON && !afternoon) {
                throw new DateTimeException("that hour is not before noon");
            }
            hour = hour > NOON ? hour : hour % NOON + (afternoon ? NOON : 0);
        }
        String nanoseconds = (Objects.toString(clock.group("fraction"), "") + "000000000").substring(0, 9);
        return LocalTime.of(hour, number(clock, "minute"), number(clock, "second"), Integer.parseInt(nanoseconds));
    }

    private static ZoneId zone(String written, String shown) {
        Matcher offset = OFFSET.matcher(written);
        if (offset.matches()) {
            return TimeZones.parse(offset.group(1));
        }
        if (!written.contains("/")) {
            throw new InvalidInputException(
                    "The zone in the time '" + shown + "' is unknown or ambiguous.",
                    "Write an offset such as +08:00, or a region such as Asia/Shanghai.");
        }
        return TimeZones.parse(written.replaceAll("[\\[\\]]", ""));
    }

    private static int number(Matcher parts, String group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }
}
