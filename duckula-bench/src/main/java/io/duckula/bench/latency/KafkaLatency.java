package io.duckula.bench.latency;

import io.duckula.bench.contender.Limits;
import io.duckula.bench.contender.Ours;
import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Measure;
import io.duckula.bench.report.Figures;
import io.duckula.bench.report.Report;
import io.duckula.bench.report.Verdict;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** How long after its commit Kafka has acknowledged a row, beside a producer that is handed the row as the commit is sent. */
public final class KafkaLatency implements Measure {
    private static final String TITLE = "Commit to Kafka's acknowledgement";
    private static final int TARGET_MILLIS = 10;
    private static final int ALLOWANCE_MILLIS = 2;

    @Override
    public String name() {
        return "latency-kafka";
    }

    @Override
    public void run(Lab lab, Report report) throws IOException, SQLException, InterruptedException {
        Trial trial = new Trial(lab, name(), Trial.End.PRODUCER);
        trial.run(List.of(Ours.TASK, Limits.BARE_PRODUCER));
        trial.describe(report, TITLE, "the producer has the broker's answer to `acks=all`");
        double ours = trial.p99(Ours.TASK);
        double bare = trial.p99(Limits.BARE_PRODUCER);
        report.judge(new Verdict(
                TITLE + ", p99",
                Figures.of(ours) + " ms",
                Figures.of(bare) + " (" + Limits.BARE_PRODUCER.name() + ")",
                (ours < bare ? "" : "+") + Figures.of(ours - bare) + " ms",
                "under " + TARGET_MILLIS + " ms, and at most +" + ALLOWANCE_MILLIS + " ms",
                ours < TARGET_MILLIS && ours - bare <= ALLOWANCE_MILLIS));
    }
}
