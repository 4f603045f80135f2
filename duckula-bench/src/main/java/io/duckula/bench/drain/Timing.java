package io.duckula.bench.drain;

import io.duckula.bench.harness.Statistics;
import java.util.List;

/**
 * One run, as seen from outside the process. Compilation and garbage collection are counted, and start-up is not.
 *
 * @param rowsPerSecond from the first row to the last, or from where reading began if that was earlier
 * @param cpuSecondsPerMillionRows over the same time
 * @param secondsAhead how long the contender had been reading when its first row came out
 * @param secondsFromLaunch until the last row
 */
record Timing(double rowsPerSecond, double cpuSecondsPerMillionRows, double secondsAhead, double secondsFromLaunch) {
    /** The median of each figure. */
    static Timing median(List<Timing> runs) {
        return new Timing(
                Statistics.median(runs, Timing::rowsPerSecond),
                Statistics.median(runs, Timing::cpuSecondsPerMillionRows),
                Statistics.median(runs, Timing::secondsAhead),
                Statistics.median(runs, Timing::secondsFromLaunch));
    }
}
