package io.duckula.bench.harness;

import java.util.Collection;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** Summaries of one or more values. */
public final class Statistics {
    private Statistics() {}

    public static double median(double... values) {
        double[] sorted = DoubleStream.of(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public static <T> double median(Collection<T> runs, ToDoubleFunction<T> figure) {
        return median(runs.stream().mapToDouble(figure).toArray());
    }

    /** The lowest value that at least this many percent of the values do not exceed. */
    public static double percentile(int percent, double... values) {
        double[] sorted = DoubleStream.of(values).sorted().toArray();
        return sorted[(int) ((sorted.length * (long) percent + 99) / 100) - 1];
    }
}
