package io.duckula.bench.latency;

import io.duckula.bench.contender.Ours;
import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Measure;
import io.duckula.bench.report.Report;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** How long after its commit a reader with {@code read_committed} has a row, which waits for the end of Kafka's transaction. */
public final class CommittedLatency implements Measure {
    @Override
    public String name() {
        return "latency-committed";
    }

    @Override
    public void run(Lab lab, Report report) throws IOException, SQLException, InterruptedException {
        Trial trial = new Trial(lab, name(), Trial.End.COMMITTED_READER);
        trial.run(List.of(Ours.TASK, Ours.EXACT_TASK));
        trial.describe(
                report, "Commit to a `read_committed` reader", "a consumer with `read_committed` has the record");
    }
}
