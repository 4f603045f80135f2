package io.duckula.task.position;

import io.duckula.common.text.Times;
import io.duckula.plugin.InvalidInputException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells apart the spellings of a {@link PositionSpec}. */
final class PositionSyntax {
    private static final Pattern OFFSET = Pattern.compile("([^:]+?)\\s*:\\s*([0-9]{1,18})");
    private static final Pattern DUMP = Pattern.compile("dump\\s*:\\s*(\\S+)", Pattern.CASE_INSENSITIVE);

    /** Dates that have the form of a MariaDB GTID, which has no leading zeros, and hardly a year as its domain. */
    private static final Pattern DASHED_DATE = Pattern.compile(
            "(19|20)\\d\\d-\\d{1,2}-\\d{1,2}|\\d{4}-\\d\\d-\\d\\d|(0\\d-\\d{1,2}|\\d{1,2}-0\\d)-\\d{2,4}");

    /** What comes before the colon in a time that was not understood, such as {@code yesterday 14:30}. */
    private static final Pattern ENDS_IN_HOUR = Pattern.compile("\\d+|.*[\\sT]\\d{1,2}");

    private PositionSyntax() {}

    static PositionSpec parse(String text, ZoneId zone) {
        for (PositionSpec.Edge edge : PositionSpec.Edge.values()) {
            if (edge.name().equalsIgnoreCase(text)) {
                return edge;
            }
        }
        if (text.equalsIgnoreCase("latest")) {
            return PositionSpec.Edge.NOW;
        }
        Matcher dump = DUMP.matcher(text);
        if (dump.matches()) {
            return new PositionSpec.Dump(dump.group(1));
        }
        boolean mysql =
                MysqlGtidSet.UUID_TEXT.matcher(text.toLowerCase(Locale.ROOT)).lookingAt();
        boolean mariaDb =
                MariaGtidSet.GTID_TEXT.matcher(text.split(",", 2)[0].strip()).matches()
                        && !DASHED_DATE.matcher(text).matches();
        if (mysql || mariaDb) {
            GtidSet.parse(text, mariaDb);
            return new PositionSpec.Gtids(text);
        }
        Instant time = Times.parse(text, zone);
        if (time != null) {
            return new PositionSpec.Time(time);
        }
        Matcher offset = OFFSET.matcher(text);
        if (offset.matches() && !ENDS_IN_HOUR.matcher(offset.group(1)).matches()) {
            long bytes = Math.max(FilePosition.FIRST_EVENT, Long.parseLong(offset.group(2)));
            return new PositionSpec.Offset(new FilePosition(offset.group(1), bytes));
        }
        throw new InvalidInputException(
                "'" + text + "' is not a position.",
                "Give now, earliest, FILE:OFFSET such as binlog.000042:157, a GTID set, dump:ID,"
                        + " or a time such as 2026-03-01T14:30:00+08:00.");
    }
}
