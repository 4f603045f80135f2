package io.duckula.bench.report;

import java.util.Locale;

/** Prints numbers the same way in every locale. */
public final class Figures {
    private Figures() {}

    /** With thousands marked, and with fewer decimals the larger it is: 1,234, 56.7 or 0.89. */
    public static String of(double value) {
        double size = Math.abs(value);
        int decimals = size >= 100 ? 0 : size >= 10 ? 1 : 2;
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }

    public static String count(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    public static String times(double ratio) {
        return of(ratio) + "x";
    }

    public static String percent(double share) {
        return of(share * 100) + "%";
    }
}
