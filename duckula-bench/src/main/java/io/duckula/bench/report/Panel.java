package io.duckula.bench.report;

import java.util.List;

/**
 * One group of bars in the chart, on a scale of its own.
 *
 * @param unit what the bars show, and which way is better
 */
public record Panel(String title, String unit, List<Bar> bars) {
    /** Whose a bar is, which decides its colour. */
    public enum Side {
        DUCKULA,
        PEER,
        LIMIT
    }

    public record Bar(String label, double value, Side side) {}
}
