package io.duckula.bench.scale;

import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Measure;
import io.duckula.bench.report.Figures;
import io.duckula.bench.report.Report;
import io.duckula.bench.report.Table;
import io.duckula.bench.report.Verdict;
import io.duckula.bench.workload.Orders;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** The CPU that jobs use while nothing is written. They rest side by side, since they cannot disturb each other. */
public final class IdleCost implements Measure {
    private static final Duration FULL_WINDOW = Duration.ofSeconds(15);
    private static final int ROWS = 100;
    private static final double TARGET = 0.01;

    /** {@code shares} gathers the share of one core in each window. */
    private record Resting(String label, Job job, DoubleSummaryStatistics shares) {
        Resting(String label, Job job) {
            this(label, job, new DoubleSummaryStatistics());
        }
    }

    @Override
    public String name() {
        return "idle";
    }

    @Override
    public void run(Lab lab, Report report) throws IOException, InterruptedException {
        Orders.recreate(lab.mysql());
        String from = lab.mysql().position();
        lab.mysql().execute(new Orders().insert(1, ROWS));
        String name = lab.uniqueName("idle");
        lab.duckula()
                .apply(new Specs(name, lab.mysql())
                        .kafka(lab.kafka())
                        .search(SearchTarget.server(lab))
                        .taskIntoKafka(name, from)
                        .taskIntoIndex(name + "-task", from)
                        .consumerIntoIndex(name + "-consumer", name)
                        .yaml());
        Duration window = Duration.ofMillis(lab.plan().scaled(FULL_WINDOW.toMillis()));
        try (Job intoKafka = Job.start(lab, "task", name);
                Job intoIndex = Job.start(lab, "task", name + "-task");
                Job consumer = Job.start(lab, "consumer", name + "-consumer")) {
            List<Resting> jobs = List.of(
                    new Resting("task into Kafka", intoKafka),
                    new Resting("task into Elasticsearch", intoIndex),
                    new Resting("consumer into Elasticsearch", consumer));
            awaitDelivery(jobs, ROWS);
            lab.progress("Resting");
            Thread.sleep(window.toMillis());
            for (int run = 0; run < lab.plan().runs(); run++) {
                rest(jobs, window);
            }
            // A job that has died would use no CPU either.
            lab.mysql().execute(new Orders().insert(ROWS + 1, ROWS));
            awaitDelivery(jobs, 2 * ROWS);
            describe(jobs, window, report);
        }
    }

    private static void awaitDelivery(List<Resting> jobs, int rows) throws IOException, InterruptedException {
        for (Resting resting : jobs) {
            resting.job.awaitAcknowledged(rows);
        }
    }

    private static void rest(List<Resting> jobs, Duration window) throws InterruptedException {
        List<Duration> before = new ArrayList<>();
        jobs.forEach(resting -> before.add(resting.job.cpu()));
        long start = System.nanoTime();
        Thread.sleep(window.toMillis());
        double nanos = (double) (System.nanoTime() - start);
        for (int at = 0; at < jobs.size(); at++) {
            Resting resting = jobs.get(at);
            resting.shares.accept(resting.job.cpu().minus(before.get(at)).toNanos() / nanos);
        }
    }

    private static void describe(List<Resting> jobs, Duration window, Report report) {
        Table table = report.table(
                "At rest",
                "The whole process's share of one core, in windows of " + Figures.of(window.toMillis() / 1e3)
                        + " s, from one window after its last row. Each job must deliver again afterwards.",
                "Job",
                "Mean",
                "Busiest window");
        for (Resting resting : jobs) {
            double mean = resting.shares.getAverage();
            table.row(resting.label, Figures.percent(mean), Figures.percent(resting.shares.getMax()));
            report.judge(new Verdict(
                    "An idle " + resting.label,
                    Figures.percent(mean) + " of a core",
                    "",
                    "",
                    "under 1%",
                    mean < TARGET));
        }
    }
}
