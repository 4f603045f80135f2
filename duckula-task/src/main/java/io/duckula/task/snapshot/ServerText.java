package io.duckula.task.snapshot;

import io.duckula.task.value.Digits;
import io.duckula.task.value.TemporalText;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** Parses the numbers and times that the server prints, without allocating. */
final class ServerText {
    private static final int DATE_LENGTH = "YYYY-MM-DD".length();
    private static final int DATETIME_LENGTH = "YYYY-MM-DD hh:mm:ss".length();
    private static final int DAYS_FROM_YEAR_0_TO_1970 = 719_468;

    private ServerText() {}

    /** A whole number; one above {@link Long#MAX_VALUE} keeps its 64 bits. */
    static long whole(byte[] bytes, int offset, int length) {
        boolean negative = bytes[offset] == '-';
        long value = 0;
        for (int at = negative ? offset + 1 : offset; at < offset + length; at++) {
            value = value * 10 + bytes[at] - '0';
        }
        return negative ? -value : value;
    }

    /** A FLOAT that was printed as a DOUBLE. It is exactly a float, so the last bits of the arithmetic do not matter. */
    static float widenedFloat(byte[] bytes, int offset, int length) {
        boolean negative = bytes[offset] == '-';
        int end = offset + length;
        double digits = 0;
        int exponent = 0;
        boolean inFraction = false;
        int at = negative ? offset + 1 : offset;
        for (; at < end && bytes[at] != 'e'; at++) {
            if (bytes[at] == '.') {
                inFraction = true;
            } else {
                digits = digits * 10 + (bytes[at] - '0');
                exponent -= inFraction ? 1 : 0;
            }
        }
        if (at < end) {
            exponent += (int) whole(bytes, at + 1, end - at - 1);
        }
        float value = (float) (digits * Math.pow(10, exponent));
        return negative ? -value : value;
    }

    /** The seconds of a TIMESTAMP that was printed in UTC; 0 for the zero date. */
    static long epochSecond(byte[] bytes, int offset) {
        int month = field(bytes, offset + 5);
        if (month == 0) {
            return 0;
        }
        // Years that begin in March end with the leap day.
        long year = whole(bytes, offset, 4) - (month <= 2 ? 1 : 0);
        int dayOfYear = (153 * ((month + 9) % 12) + 2) / 5 + field(bytes, offset + 8) - 1;
        long day = year * 365 + year / 4 - year / 100 + year / 400 + dayOfYear - DAYS_FROM_YEAR_0_TO_1970;
        return day * 86_400
                + field(bytes, offset + 11) * 3600L
                + field(bytes, offset + 14) * 60L
                + field(bytes, offset + 17);
    }

    /** The fraction of a DATETIME or TIMESTAMP. */
    static int micros(byte[] bytes, int offset, int length) {
        int digits = length - DATETIME_LENGTH - 1;
        return digits <= 0
                ? 0
                : (int) (whole(bytes, offset + DATETIME_LENGTH + 1, digits)
                        * Digits.powerOfTen(TemporalText.MAX_SCALE - digits));
    }

    /** A DATE or DATETIME, or null if the calendar lacks it. */
    static @Nullable LocalDateTime wallClock(byte[] bytes, int offset, int length) {
        try {
            LocalDate date =
                    LocalDate.of((int) whole(bytes, offset, 4), field(bytes, offset + 5), field(bytes, offset + 8));
            return length == DATE_LENGTH
                    ? date.atStartOfDay()
                    : date.atTime(
                            field(bytes, offset + 11),
                            field(bytes, offset + 14),
                            field(bytes, offset + 17),
                            micros(bytes, offset, length) * 1000);
        } catch (DateTimeException notInTheCalendar) {
            return null;
        }
    }

    private static int field(byte[] bytes, int at) {
        return (bytes[at] - '0') * 10 + bytes[at + 1] - '0';
    }
}
