package io.duckula.task.position;

import io.duckula.plugin.InvalidInputException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells apart the spellings of a {@link PositionSpec}. */
final class PositionSyntax {
    private static final Pattern OFFSET = Pattern.compile("([^:]+?)\\s*:\\s*([0-9]{1,18})");
    private static final Pattern DUMP = Pattern.compile("dump\\s*:\\s*(\\S+)", Pattern.CASE_INSENSITIVE);
    private static final Pattern ISO_DATE = Pattern.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}");
    private static final Pattern TIME = Pattern.compile(
            "(?<year>[0-9]{4})[-/.年](?<month>[0-9]{1,2})[-/.月](?<day>[0-9]{1,2})日?"
                    + "(?:(?:T|\\s+)(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})"
                    + "(?::(?<second>[0-9]{2})(?:[.,](?<fraction>[0-9]{1,9}))?)?"
                    + "\\s*(?<zone>Z|UTC|GMT|(?:UTC|GMT)?[-+][0-9]{1,2}(?::?[0-9]{2})?)?)?",
            Pattern.CASE_INSENSITIVE);

    /** With dashes and no time of day, only a leading zero tells such a date from a MariaDB GTID. */
    private static final Pattern YEAR_LAST = Pattern.compile(
            "[0-9]{1,2}[/.][0-9]{1,2}[/.][0-9]{2,4}(\\s.*)?|[0-9]{1,2}-[0-9]{1,2}-[0-9]{2,4}\\s+[0-9]+:.*"
                    + "|(0[0-9]-[0-9]{1,2}|[0-9]{1,2}-0[0-9])-[0-9]{2,4}");

    private PositionSyntax() {}

    static PositionSpec parse(String text, ZoneId zone) {
        for (PositionSpec.Edge edge : PositionSpec.Edge.values()) {
            if (edge.name().equalsIgnoreCase(text)) {
                return edge;
            }
        }
        if (YEAR_LAST.matcher(text).matches()) {
            throw new InvalidInputException(
                    "In the time '" + text + "', day and month could be read either way.",
                    "Write the year first, as in 2026-03-01 14:30:00.");
        }
        Matcher dump = DUMP.matcher(text);
        if (dump.matches()) {
            return new PositionSpec.Dump(dump.group(1));
        }
        boolean mysql =
                MysqlGtidSet.UUID_TEXT.matcher(text.toLowerCase(Locale.ROOT)).lookingAt();
        boolean mariaDb =
                MariaGtidSet.GTID_TEXT.matcher(text.split(",", 2)[0].strip()).matches()
                        && !ISO_DATE.matcher(text).matches();
        if (mysql || mariaDb) {
            GtidSet.parse(text, mariaDb);
            return new PositionSpec.Gtids(text);
        }
        Matcher time = TIME.matcher(text);
        if (time.matches()) {
            return new PositionSpec.Time(instant(time, zone));
        }
        Matcher offset = OFFSET.matcher(text);
        if (offset.matches() && !offset.group(1).chars().allMatch(Character::isDigit)) {
            long bytes = Math.max(LogOffset.FIRST_EVENT, Long.parseLong(offset.group(2)));
            return new PositionSpec.Offset(new LogOffset(offset.group(1), bytes));
        }
        throw new InvalidInputException(
                "'" + text + "' is not a position.",
                "Give now, earliest, FILE:OFFSET such as binlog.000042:157, a GTID set, dump:ID,"
                        + " or a time such as 2026-03-01T14:30:00+08:00.");
    }

    private static Instant instant(Matcher time, ZoneId defaultZone) {
        try {
            String fraction = Objects.toString(time.group("fraction"), "");
            LocalDateTime wallClock = LocalDateTime.of(
                    number(time, "year"),
                    number(time, "month"),
                    number(time, "day"),
                    number(time, "hour"),
                    number(time, "minute"),
                    number(time, "second"),
                    Integer.parseInt(fraction + "0".repeat(9 - fraction.length())));
            ZoneId zone = time.group("zone") == null
                    ? defaultZone
                    : ZoneId.of(time.group("zone").toUpperCase(Locale.ROOT));
            List<ZoneOffset> offsets = zone.getRules().getValidOffsets(wallClock);
            if (offsets.size() != 1) {
                throw new InvalidInputException(
                        "The time '" + time.group() + "' " + (offsets.isEmpty() ? "does not exist" : "happens twice")
                                + " in " + zone + ", where the clocks change then.",
                        "Add its offset from UTC, as in " + wallClock
                                + zone.getRules().getOffset(wallClock) + ".");
            }
            return wallClock.toInstant(offsets.get(0));
        } catch (DateTimeException e) {
            throw new InvalidInputException(
                    "'" + time.group() + "' is not a time: " + e.getMessage() + ".",
                    "Write it as in 2026-03-01T14:30:00+08:00.",
                    e);
        }
    }

    private static int number(Matcher time, String group) {
        return time.group(group) == null ? 0 : Integer.parseInt(time.group(group));
    }
}
