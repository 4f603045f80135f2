package io.duckula.bench.console;

import io.duckula.bench.harness.Duckula;
import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Measure;
import io.duckula.bench.harness.Running;
import io.duckula.bench.harness.Statistics;
import io.duckula.bench.report.Figures;
import io.duckula.bench.report.Report;
import io.duckula.bench.report.Verdict;
import io.duckula.sandbox.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** How long {@code duckula status} takes for a few jobs, beside the JVM's own start. */
public final class StatusTime implements Measure {
    private static final int JOBS = 5;
    private static final int ROUNDS_PER_RUN = 5;
    private static final double TARGET = 15;

    private record Round(double status, double java) {}

    @Override
    public String name() {
        return "status";
    }

    @Override
    public void run(Lab lab, Report report) throws IOException, InterruptedException {
        Duckula duckula = lab.duckula().inRoot("/" + lab.uniqueName(name()));
        StringBuilder specs = new StringBuilder(
                "{kind: instance, id: i, host: %s, port: %s, user: root}\n---\n{kind: middleware, id: m, type: kafka, url: '%s'}"
                        .formatted(Ports.HOST, lab.mysql().port(), lab.kafka().address()));
        for (int job = 0; job < JOBS; job++) {
            specs.append(
                    "\n---\n{kind: task, id: t%1$s, instance: i, middleware: m, rules: \"shop`orders`{'topic':'t%1$s'}\"}"
                            .formatted(job));
        }
        duckula.apply(specs.toString());
        ProcessBuilder java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-version")
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        List<Round> rounds = new ArrayList<>();
        for (int round = 0; round < lab.plan().runs() * ROUNDS_PER_RUN; round++) {
            rounds.add(new Round(
                    Running.seconds(name(), duckula.measured(lab.uniqueName(name()), "status")),
                    Running.seconds("java", java)));
        }
        lab.progress("  The first took " + Figures.of(rounds.get(0).status) + " s");
        double status = Statistics.median(rounds, Round::status) * 1000;
        double start = Statistics.median(rounds, Round::java) * 1000;
        report.judge(new Verdict(
                "`duckula status` of " + JOBS + " tasks",
                Figures.of(status) + " ms",
                Figures.of(start) + " (`java -version`)",
                Figures.times(status / start),
                "at most " + Figures.times(TARGET),
                status <= TARGET * start));
    }
}
