package io.duckula.bench.latency;

import io.duckula.bench.harness.Statistics;
import java.util.List;

/** The delays of one run, in milliseconds, and the load that the server really took. */
record Delays(double p50, double p99, double longest, double transactionsPerSecond) {
    /** The median of each figure. */
    static Delays median(List<Delays> runs) {
        return new Delays(
                Statistics.median(runs, Delays::p50),
                Statistics.median(runs, Delays::p99),
                Statistics.median(runs, Delays::longest),
                Statistics.median(runs, Delays::transactionsPerSecond));
    }
}
