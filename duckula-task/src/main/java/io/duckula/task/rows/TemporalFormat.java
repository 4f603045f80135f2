package io.duckula.task.rows;

import io.duckula.task.value.Digits;
import io.duckula.task.value.TemporalText;

/** The generations of the storage of TIME, DATETIME and TIMESTAMP. */
enum TemporalFormat {
    /** Since MySQL 5.6 and MariaDB 10.1: big-endian bit fields, then one byte for every two fraction digits. */
    CURRENT,
    /** Before that: little-endian, without a fraction. */
    WHOLE_SECONDS,
    /** MariaDB 5.3's for columns with a fraction: big-endian counts of the column's smallest unit. */
    HIGH_RESOLUTION;

    static TemporalFormat old(int scale) {
        return scale == 0 ? WHOLE_SECONDS : HIGH_RESOLUTION;
    }

    static int fractionBytes(int scale) {
        return (scale + 1) / 2;
    }

    /** Converts a count of units, each ten to the power of minus {@code digits} seconds and less than a second in all. */
    static int toMicros(long fraction, int digits) {
        if (fraction >= Digits.powerOfTen(digits)) {
            throw MalformedEventException.invalid("fraction of a second");
        }
        return (int) (fraction * Digits.powerOfTen(TemporalText.MAX_SCALE - digits));
    }
}
