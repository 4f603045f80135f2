package io.duckula.bench.scale;

import static io.duckula.bench.harness.Statistics.median;
import static java.util.Objects.requireNonNull;

import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Measure;
import io.duckula.bench.report.Figures;
import io.duckula.bench.report.Panel;
import io.duckula.bench.report.Report;
import io.duckula.bench.report.Table;
import io.duckula.bench.report.Verdict;
import io.duckula.bench.scale.ReadyBulks.Style;
import io.duckula.bench.scale.SearchTarget.Cpu;
import io.duckula.bench.workload.Orders;
import io.duckula.sandbox.MysqlServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A dump, a task and a consumer into Elasticsearch, beside the same documents sent as ready-made bulks. */
public final class SearchRates implements Measure {
    private static final long FULL_ROWS = 400_000;
    private static final int ROWS_PER_TRANSACTION = 100;
    private static final double TARGET = 0.85;
    private static final String READY_MADE = "ready-made bulks";

    /** The ready-made bulks come in the middle, since the server still gains a little with every run. */
    private static final List<String> SENDERS = List.of("dump", "task", READY_MADE, "consumer");

    private static final List<Style> STYLES =
            List.of(new Style(1000, 4), new Style(4000, 2), new Style(4000, 4), new Style(10_000, 3));

    @Override
    public String name() {
        return "elasticsearch";
    }

    @Override
    public void run(Lab lab, Report report) throws IOException, InterruptedException, SQLException {
        long rows = lab.plan().scaled(FULL_ROWS);
        lab.progress("Writing " + Figures.count(rows) + " rows");
        String name = lab.uniqueName("es");
        lab.duckula().apply(specs(lab, name, write(lab.mysql(), rows)));
        try (Job feed = Job.start(lab, "task", name)) {
            feed.awaitAcknowledged(rows);
        }

        lab.progress("Warming Elasticsearch up");
        SearchTarget target = new SearchTarget(lab);
        String model = name + "-model";
        target.fillByJob("task", model, rows);
        target.requireComplete(model);
        ReadyBulks bulks = ReadyBulks.copy(SearchTarget.server(lab), model);
        target.drop(model);
        Style style = fastest(lab, target, bulks.firstOf(4), name);

        Map<String, List<Curve<Cpu>>> results = new LinkedHashMap<>();
        for (int run = 0; run < lab.plan().runs(); run++) {
            for (String sender : SENDERS) {
                String index = index(name, sender, run);
                Curve<Cpu> curve = sender.equals(READY_MADE)
                        ? target.fillFrom(bulks, style, index)
                        : target.fillByJob(sender, index, rows);
                target.requireComplete(index);
                target.drop(index);
                lab.progress(sender + ": " + Figures.of(curve.fromFirstRow().rowsPerSecond()) + " rows/s");
                results.computeIfAbsent(sender, unused -> new ArrayList<>()).add(curve);
            }
        }
        describe(results, rows, style, report);
    }

    private static String index(String name, String sender, int run) {
        return name + "-" + sender.replace(' ', '-') + "-" + run;
    }

    /** Returns the position before the rows. */
    private static String write(MysqlServer mysql, long rows) throws SQLException {
        Orders.recreate(mysql);
        mysql.execute("FLUSH BINARY LOGS");
        String from = mysql.position();
        Orders orders = new Orders();
        try (Connection connection = mysql.connect();
                Statement statement = connection.createStatement()) {
            for (long written = 0; written < rows; written += ROWS_PER_TRANSACTION) {
                statement.execute(orders.insert(written + 1, (int) Math.min(ROWS_PER_TRANSACTION, rows - written)));
            }
        }
        return from;
    }

    private static String specs(Lab lab, String name, String from) {
        Specs specs = new Specs(name, lab.mysql())
                .kafka(lab.kafka())
                .search(SearchTarget.server(lab))
                .taskIntoKafka(name, from)
                .taskIntoIndex(name + "-model", from);
        withTrials(specs, name);
        for (int run = 0; run < lab.plan().runs(); run++) {
            specs.index(index(name, READY_MADE, run))
                    .dumpIntoIndex(index(name, "dump", run))
                    .taskIntoIndex(index(name, "task", run), from)
                    .consumerIntoIndex(index(name, "consumer", run), name);
        }
        return specs.yaml();
    }

    /** Adds the indexes that {@link #fastest} fills. */
    static Specs withTrials(Specs specs, String name) {
        for (int trial = 0; trial <= STYLES.size(); trial++) {
            specs.index(index(name, "trial", trial));
        }
        return specs;
    }

    /** The first style is tried twice, since its first trial also warms the sender up. */
    static Style fastest(Lab lab, SearchTarget target, ReadyBulks bulks, String name)
            throws IOException, InterruptedException {
        Style best = STYLES.get(0);
        double bestRate = 0;
        for (int trial = 0; trial <= STYLES.size(); trial++) {
            Style style = STYLES.get(trial % STYLES.size());
            String index = index(name, "trial", trial);
            double rate = target.fillFrom(bulks, style, index).fromFirstRow().rowsPerSecond();
            target.drop(index);
            lab.progress("Bulks of " + style + ": " + Figures.of(rate) + " rows/s");
            if (rate > bestRate) {
                best = style;
                bestRate = rate;
            }
        }
        return best;
    }

    private static void describe(Map<String, List<Curve<Cpu>>> results, long rows, Style style, Report report) {
        Table table = report.table(
                "Into Elasticsearch",
                Figures.count(rows)
                        + " inserts into one shard, from the first document to the last. The ready-made bulks"
                        + " did best with " + style + ". The first half of a job's run includes most of its JVM's"
                        + " compiling. CPU is in microseconds a row, over the whole run and over its second half.",
                "Sender",
                "Rows/s",
                "Share",
                "Rows/s, second half",
                "Share",
                "Sender's CPU",
                "MySQL's and Kafka's",
                "Elasticsearch's");
        double limit = requireNonNull(results.get(READY_MADE)).stream()
                .mapToDouble(run -> run.fromFirstRow().rowsPerSecond())
                .max()
                .orElseThrow();
        double lateLimit = rate(requireNonNull(results.get(READY_MADE)), Curve::secondHalf);
        List<Panel.Bar> bars = new ArrayList<>();
        results.forEach((sender, runs) -> {
            double rate = rate(runs, Curve::fromFirstRow);
            double lateRate = rate(runs, Curve::secondHalf);
            table.row(
                    sender,
                    Figures.of(rate),
                    Figures.percent(rate / limit),
                    Figures.of(lateRate),
                    Figures.percent(lateRate / lateLimit),
                    cpu(runs, Cpu::sender),
                    cpu(runs, Cpu::sources),
                    cpu(runs, Cpu::server));
            boolean ours = !sender.equals(READY_MADE);
            bars.add(new Panel.Bar(sender, rate, ours ? Panel.Side.DUCKULA : Panel.Side.LIMIT));
            if (ours) {
                report.judge(new Verdict(
                        "A " + sender + " into Elasticsearch",
                        Figures.of(rate) + " rows/s",
                        Figures.of(limit) + ", the best run of " + READY_MADE,
                        Figures.percent(rate / limit),
                        Figures.percent(TARGET),
                        rate >= TARGET * limit));
            }
        });
        report.plot(new Panel("Into Elasticsearch", "rows/s, more is better", bars));
    }

    private static double rate(List<Curve<Cpu>> runs, Function<Curve<Cpu>, Curve.Span<Cpu>> span) {
        return median(runs, curve -> span.apply(curve).rowsPerSecond());
    }

    private static String cpu(List<Curve<Cpu>> runs, Function<Cpu, Duration> part) {
        return Figures.of(median(runs, curve -> curve.fromFirstRow().microsPerRow(part))) + " / "
                + Figures.of(median(runs, curve -> curve.secondHalf().microsPerRow(part)));
    }
}
