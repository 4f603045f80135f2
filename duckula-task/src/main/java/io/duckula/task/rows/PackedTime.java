package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import io.duckula.task.value.TemporalText;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The server's own 64-bit form of dates and times, which binary JSON stores and every column format converts to. From
 * the top: year * 13 + month, 5 bits of day, 5 of hour, 6 of minute, 6 of second and 24 of microseconds. A TIME has ten
 * bits of hour and no date, and is negated as a whole.
 */
final class PackedTime {
    static final int FRACTION_BITS = 24;

    private static final int DAY_SHIFT = 41;
    private static final int MAX_YEAR = 9999;

    private PackedTime() {}

    static long date(long year, long month, long day) {
        if (year < 0 || year > MAX_YEAR || month > 12 || day > 31) {
            throw MalformedEventException.invalid("date");
        }
        return (((year * 13 + month) << 5) | day) << DAY_SHIFT;
    }

    static long time(long hour, long minute, long second, int micros) {
        if (minute > 59 || second > 59) {
            throw MalformedEventException.invalid("time");
        }
        return (((hour << 12) | (minute << 6) | second) << FRACTION_BITS) | micros;
    }

    static void writeDate(long packed, ByteSink sink) {
        int yearMonth = yearMonth(packed);
        TemporalText.writeDate(yearMonth / 13, yearMonth % 13, day(packed), sink);
    }

    static void writeDatetime(long packed, int scale, ByteSink sink) {
        writeDate(packed, sink);
        sink.writeByte(' ');
        writeClock(packed & ((1L << DAY_SHIFT) - 1), 23, scale, sink);
    }

    static void writeTime(long packed, int scale, ByteSink sink) {
        if (packed < 0) {
            sink.writeByte('-');
        }
        writeClock(Math.abs(packed), 838, scale, sink);
    }

    private static void writeClock(long packed, int maxHour, int scale, ByteSink sink) {
        long hour = packed >>> (FRACTION_BITS + 12);
        if (hour > maxHour || minute(packed) > 59 || second(packed) > 59 || micros(packed) > 999_999) {
            throw MalformedEventException.invalid("time");
        }
        TemporalText.writeTime((int) hour, minute(packed), second(packed), micros(packed), scale, sink);
    }

    /** A wall clock read in a zone; null for a date that the calendar lacks. */
    static @Nullable Instant toInstant(long packed, ZoneId zone) {
        int yearMonth = yearMonth(packed);
        int hour = (int) (packed >> (FRACTION_BITS + 12)) & 31;
        try {
            return LocalDateTime.of(yearMonth / 13, yearMonth % 13, day(packed), hour, minute(packed), second(packed))
                    .atZone(zone)
                    .toInstant()
                    .plusNanos(micros(packed) * 1000L);
        } catch (DateTimeException notInTheCalendar) {
            return null;
        }
    }

    private static int yearMonth(long packed) {
        long yearMonth = packed >>> (DAY_SHIFT + 5);
        if (yearMonth > MAX_YEAR * 13 + 12) {
            throw MalformedEventException.invalid("date");
        }
        return (int) yearMonth;
    }

    private static int day(long packed) {
        return (int) (packed >> DAY_SHIFT) & 31;
    }

    private static int minute(long packed) {
        return (int) (packed >> (FRACTION_BITS + 6)) & 63;
    }

    private static int second(long packed) {
        return (int) (packed >> FRACTION_BITS) & 63;
    }

    private static int micros(long packed) {
        return (int) packed & ((1 << FRACTION_BITS) - 1);
    }
}
