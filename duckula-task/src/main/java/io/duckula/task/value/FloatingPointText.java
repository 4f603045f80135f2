package io.duckula.task.value;

import com.fasterxml.jackson.core.io.schubfach.DoubleToDecimal;
import com.fasterxml.jackson.core.io.schubfach.FloatToDecimal;
import io.duckula.plugin.ByteSink;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Finite FLOAT and DOUBLE values in MySQL's notation, with the fewest digits that read back as the same value. Numbers
 * as people type them are written without allocation; the rest go through Schubfach, since JDK 17's own
 * {@code toString} is not always shortest.
 */
public final class FloatingPointText {
    /** No two decimals of this many digits read as the same double. */
    private static final int UNIQUE_DOUBLE_DIGITS = 15;

    private static final int UNIQUE_FLOAT_DIGITS = 6;

    /** MySQL uses an exponent once the point lies further than this from the first digit. */
    private static final int MAX_PLAIN_DIGITS = 15;

    private static final int MAX_EXACT_SCALE = 18;
    private static final int AS_NEEDED = -1;

    private FloatingPointText() {}

    /** Appends a DOUBLE, such as {@code 100000}, {@code 0.0000001} or {@code 1e21}. */
    public static void writeDouble(double value, ByteSink sink) {
        write(value, false, AS_NEEDED, sink);
    }

    /** Appends a FLOAT. The server cuts it to six digits, which loses information; this does not. */
    public static void writeFloat(float value, ByteSink sink) {
        write(value, true, AS_NEEDED, sink);
    }

    /** Appends a DOUBLE(M,D), or a FLOAT(M,D) widened to a double, with exactly D fraction digits. */
    public static void writeFixed(double value, int fractionDigits, ByteSink sink) {
        write(value, false, fractionDigits, sink);
    }

    private static void write(double value, boolean single, int fractionDigits, ByteSink sink) {
        if (Double.doubleToRawLongBits(value) < 0) {
            sink.writeByte('-');
        }
        double magnitude = Math.abs(value);
        if (fractionDigits != AS_NEEDED && fractionDigits <= MAX_EXACT_SCALE) {
            // The product of a small value is exact enough to round, unless it is near a tie.
            double scaled = magnitude * (double) Digits.powerOfTen(fractionDigits);
            if (scaled < 1e12 && Math.abs(scaled - Math.rint(scaled)) < 0.49) {
                writePlain(Math.round(scaled), fractionDigits, 0, sink);
                return;
            }
        }
        int uniqueDigits = single ? UNIQUE_FLOAT_DIGITS : UNIQUE_DOUBLE_DIGITS;
        int scale = Math.min(uniqueDigits - Digits.count((long) magnitude), MAX_EXACT_SCALE);
        if (scale >= 0) {
            double power = (double) Digits.powerOfTen(scale);
            long digits = Math.round(magnitude * power);
            double readBack = digits / power;
            if (single ? (float) readBack == (float) magnitude : readBack == magnitude) {
                writeDigits(magnitude, digits, scale, fractionDigits, sink);
                return;
            }
        }
        BigDecimal shortest = shortest(magnitude, single);
        writeDigits(magnitude, shortest.unscaledValue().longValueExact(), shortest.scale(), fractionDigits, sink);
    }

    private static BigDecimal shortest(double magnitude, boolean single) {
        BigDecimal decimal = new BigDecimal(
                single ? FloatToDecimal.toString((float) magnitude) : DoubleToDecimal.toString(magnitude));
        if (magnitude >= (single ? Float.MIN_NORMAL : Double.MIN_NORMAL)) {
            return decimal;
        }
        // Schubfach never gives fewer than two digits, although one is enough for the tiniest values.
        BigDecimal oneDigit = new BigDecimal(magnitude).round(new MathContext(1));
        boolean enough = single ? oneDigit.floatValue() == (float) magnitude : oneDigit.doubleValue() == magnitude;
        return enough ? oneDigit : decimal;
    }

    /** Writes {@code unscaled} times ten to the power of minus {@code scale}. */
    private static void writeDigits(double magnitude, long unscaled, int scale, int fractionDigits, ByteSink sink) {
        long digits = unscaled;
        int fraction = digits == 0 ? 0 : scale;
        while (digits != 0 && digits % 10 == 0) {
            digits /= 10;
            fraction--;
        }
        int point = Digits.count(digits) - fraction;
        if (fractionDigits == AS_NEEDED) {
            if (point <= -MAX_PLAIN_DIGITS || (point > MAX_PLAIN_DIGITS && fraction <= 0)) {
                writePlain(digits, Digits.count(digits) - 1, 0, sink);
                sink.writeByte('e');
                sink.writeDecimal(point - 1L);
            } else {
                writePlain(digits, fraction, 0, sink);
            }
        } else if (fraction <= fractionDigits) {
            writePlain(digits, fraction, fractionDigits, sink);
        } else {
            sink.writeUtf8(new BigDecimal(magnitude)
                    .setScale(fractionDigits, RoundingMode.HALF_EVEN)
                    .toPlainString());
        }
    }

    private static void writePlain(long digits, int scale, int minFractionDigits, ByteSink sink) {
        int fraction = Math.max(scale, 0);
        sink.writeDecimal(fraction > MAX_EXACT_SCALE ? 0 : digits / Digits.powerOfTen(fraction));
        Digits.write(0, fraction - scale, sink);
        if (fraction > 0 || minFractionDigits > 0) {
            sink.writeByte('.');
            Digits.write(digits, fraction, sink);
            Digits.write(0, Math.max(minFractionDigits - fraction, 0), sink);
        }
    }
}
