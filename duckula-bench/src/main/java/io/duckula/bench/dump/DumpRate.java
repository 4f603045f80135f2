package io.duckula.bench.dump;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.bench.harness.Duckula;
import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Measure;
import io.duckula.bench.harness.Running;
import io.duckula.bench.harness.Statistics;
import io.duckula.bench.report.Figures;
import io.duckula.bench.report.Report;
import io.duckula.bench.workload.Orders;
import io.duckula.sandbox.SearchServer;
import io.duckula.sandbox.Server;
import java.io.IOException;
import java.util.Locale;

/** Times the packaged {@code duckula run dump} on one large table, in a heap that it must not outgrow. */
public record DumpRate(Target target) implements Measure {
    private static final long FULL_ROWS = 5_000_000;

    /** Where the rows go. */
    public enum Target {
        KAFKA,
        ELASTICSEARCH
    }

    @Override
    public String name() {
        return "dump-" + target.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public void run(Lab lab, Report report) throws IOException, InterruptedException {
        long rows = lab.plan().scaled(FULL_ROWS);
        lab.progress("Writing " + Figures.count(rows) + " rows");
        Orders.fill(lab.mysql(), rows);
        double seconds;
        if (target == Target.KAFKA) {
            seconds = medianSeconds(lab, lab.kafka(), rows);
        } else {
            try (SearchServer search = SearchServer.start()) {
                seconds = medianSeconds(lab, search, rows);
            }
        }
        report.table(
                        "A dump into " + (target == Target.KAFKA ? "Kafka" : "Elasticsearch"),
                        "One table, from launch to exit.",
                        "Rows",
                        "Seconds",
                        "Rows/s")
                .row(Figures.count(rows), Figures.of(seconds), Figures.of(rows / seconds));
    }

    /** Each run has a topic or an index of its own. */
    private static double medianSeconds(Lab lab, Server server, long rows) throws IOException, InterruptedException {
        Duckula duckula = lab.duckula();
        double[] seconds = new double[lab.plan().runs()];
        for (int run = 0; run < seconds.length; run++) {
            String id = lab.uniqueName("dump");
            duckula.apply(specs(lab.mysql().port(), server, id));
            seconds[run] = Running.seconds(id, duckula.measured(id, "run", "dump", id));
            requireAcknowledged(rows, id, duckula.run("status", "--json"));
        }
        return Statistics.median(seconds);
    }

    private static String specs(int mysqlPort, Server server, String id) {
        String common = """
                {kind: instance, id: %2$s, host: 127.0.0.1, port: %1$s, user: root}
                ---
                {kind: dump, id: %2$s, instance: %2$s, middleware: %2$s, rules: "shop`orders`{'%3$s':'%2$s'}"}
                ---
                """.formatted(mysqlPort, id, server instanceof SearchServer ? "index" : "topic");
        if (server instanceof SearchServer search) {
            return common + """
                    {kind: middleware, id: %1$s, type: elasticsearch, url: '%2$s'}
                    ---
                    {kind: index, id: %1$s, middleware: %1$s, instance: %1$s, table: shop.orders, replicas: 0}
                    """.formatted(id, search.url());
        }
        return common + "{kind: middleware, id: " + id + ", type: kafka, url: '" + server.address() + "'}";
    }

    private static void requireAcknowledged(long rows, String id, String status) throws IOException {
        long acknowledged = new ObjectMapper()
                .readTree(status)
                .valueStream()
                .filter(job -> job.path("id").asText().equals(id))
                .mapToLong(job -> job.at("/counts/read").asLong())
                .sum();
        if (acknowledged != rows) {
            throw new IOException("The target acknowledged " + acknowledged + " rows, not " + rows + ".");
        }
    }
}
