package io.duckula.bench.bulk;

import io.duckula.bench.harness.Duckula;
import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Measure;
import io.duckula.bench.harness.Running;
import io.duckula.bench.harness.Statistics;
import io.duckula.bench.report.Figures;
import io.duckula.bench.report.Report;
import io.duckula.bench.report.Verdict;
import io.duckula.bench.workload.Orders;
import io.duckula.sandbox.Ports;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A dump beside the target's own bulk tool, and a verify of what the dump wrote. Each is timed from launch to exit. */
public record BulkLoad(Target target) implements Measure {
    private static final long FULL_ROWS = 500_000;

    /** Where the rows go, with the tool and the share of its rate that a dump should reach. */
    public enum Target {
        MYSQL("MySQL", "LOAD DATA", 0.5),
        POSTGRESQL("PostgreSQL", "COPY", 0.25),
        REDIS("Redis", "redis-cli --pipe", 0.5);
        private final String title;
        private final String tool;
        private final double share;

        Target(String title, String tool, double share) {
            this.title = title;
            this.tool = tool;
            this.share = share;
        }
    }

    private record Round(double dump, double verify, double tool) {}

    @Override
    public String name() {
        return "bulk-" + target.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public void run(Lab lab, Report report) throws IOException, InterruptedException {
        long rows = lab.plan().scaled(FULL_ROWS);
        lab.progress("Writing " + Figures.count(rows) + " rows");
        Orders.fill(lab.mysql(), rows);
        List<Round> rounds = new ArrayList<>();
        try (BulkTarget server = start(lab)) {
            ProcessBuilder tool = null;
            for (int run = 0; run < lab.plan().runs(); run++) {
                String id = lab.uniqueName("bulk");
                // A root of its own, since the earlier dumps would otherwise count as other writers of the target.
                Duckula duckula = lab.duckula().inRoot("/" + id);
                server.empty();
                duckula.apply("""
{kind: instance, id: i, host: %s, port: %s, user: root}
---
{kind: middleware, id: m, %s}
---
{kind: dump, id: d, instance: i, middleware: m, rules: "%s"}
""".formatted(Ports.HOST, lab.mysql().port(), server.middleware(), server.rule()));
                double dump = Running.seconds("The dump", duckula.measured(id, "run", "dump", "d"));
                // It fails if any value differs from the source's.
                double verify = Running.seconds("verify", duckula.measured(id + "-verify", "verify", "d"));
                tool = tool != null ? tool : server.export(lab.folder(id).resolve("rows"));
                server.empty();
                rounds.add(new Round(dump, verify, Running.seconds(target.tool, tool)));
                lab.progress("  " + rounds.get(run));
            }
        }
        describe(
                report,
                rows,
                new Round(
                        Statistics.median(rounds, Round::dump),
                        Statistics.median(rounds, Round::verify),
                        Statistics.median(rounds, Round::tool)));
    }

    private BulkTarget start(Lab lab) {
        return switch (target) {
            case MYSQL -> MysqlTarget.start();
            case POSTGRESQL -> PostgresTarget.start();
            case REDIS -> RedisTarget.start(lab.mysql());
        };
    }

    private void describe(Report report, long rows, Round median) {
        String title = "A load of " + Figures.count(rows) + " rows into " + target.title;
        report.judge(new Verdict(
                title,
                seconds(median.dump),
                seconds(median.tool) + " (" + target.tool + ")",
                Figures.percent(median.tool / median.dump),
                "at least " + Figures.percent(target.share),
                median.tool >= target.share * median.dump));
        report.judge(new Verdict(
                "Their verify in " + target.title,
                seconds(median.verify),
                seconds(median.dump) + " (the load)",
                Figures.times(median.verify / median.dump),
                "at most " + Figures.times(1),
                median.verify <= median.dump));
    }

    private static String seconds(double value) {
        return Figures.of(value) + " s";
    }
}
