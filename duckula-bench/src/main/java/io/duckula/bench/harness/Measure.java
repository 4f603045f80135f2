package io.duckula.bench.harness;

import io.duckula.bench.report.Report;

/** One thing that the benchmark measures. Measures run one after the other, and leave no process of their own running. */
public interface Measure {
    /** What {@code --only} calls it: a family, then any variant after a hyphen, as in {@code drain-a}. */
    String name();

    /** Takes the runs and adds its figures to the report. It throws if the output of any run is incomplete. */
    void run(Lab lab, Report report) throws Exception;
}
