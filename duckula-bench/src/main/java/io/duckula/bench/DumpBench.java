package io.duckula.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.sandbox.KafkaServer;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.SearchServer;
import io.duckula.sandbox.Server;
import io.duckula.sandbox.ZookeeperServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** Times the packaged {@code duckula run dump} on one large table, in a heap that it must not outgrow. */
final class DumpBench {
    private static final long FULL_ROWS = 5_000_000;
    private static final int DISTINCT_ROWS = 5_000;

    /** Where the rows go. */
    enum Target {
        KAFKA,
        ELASTICSEARCH
    }

    private final Path distribution;
    private final MysqlServer mysql;

    DumpBench(Path distribution, MysqlServer mysql) {
        this.distribution = distribution;
        this.mysql = mysql;
    }

    /** Prints the median of the runs. Each has a topic or an index of its own. */
    void run(Target target, double scale, int runs) throws IOException, InterruptedException {
        long rows = Math.max(1, Math.round(FULL_ROWS * scale));
        System.err.println("Writing " + rows + " rows");
        fill(rows);
        try (ZookeeperServer zooKeeper = ZookeeperServer.start();
                Server server = target == Target.KAFKA ? KafkaServer.start() : SearchServer.start()) {
            Commands duckula = new Commands(distribution, zooKeeper);
            double[] seconds = new double[runs];
            for (int run = 0; run < runs; run++) {
                String id = "orders" + run;
                duckula.run(specs(server, id), "apply", "-f", "-");
                long launch = System.nanoTime();
                duckula.run("", "run", "dump", id);
                seconds[run] = (System.nanoTime() - launch) / 1e9;
                requireAcknowledged(rows, id, duckula.run("", "status", "--json"));
            }
            Arrays.sort(seconds);
            double median = (seconds[(runs - 1) / 2] + seconds[runs / 2]) / 2;
            System.out.printf(
                    Locale.ROOT,
                    "%nDump of %,d rows into %s: %.1f s from launch, %,.0f rows/s%n",
                    rows,
                    server,
                    median,
                    rows / median);
        }
    }

    /** Copies a block of rows under ever new ids, which is far quicker than sending each. */
    private void fill(long rows) {
        mysql.execute(Orders.RECREATE);
        mysql.execute("SET sql_log_bin = 0", new Orders().insert(1, (int) Math.min(rows, DISTINCT_ROWS)));
        for (long written = DISTINCT_ROWS; written < rows; written += DISTINCT_ROWS) {
            mysql.execute(
                    "SET sql_log_bin = 0",
                    "INSERT INTO shop.orders SELECT id + " + written + ", user_id, order_no, quantity, amount, status,"
                            + " buyer, address, attrs, remark, created_at, updated_at FROM shop.orders WHERE id <= "
                            + Math.min(DISTINCT_ROWS, rows - written));
        }
    }

    private String specs(Server server, String id) {
        String common = """
                {kind: instance, id: shop, host: 127.0.0.1, port: %d, user: root}
                ---
                {kind: dump, id: %s, instance: shop, middleware: target, rules: "shop`orders`{'%s':'%s'}"}
                ---
                """.formatted(mysql.port(), id, server instanceof SearchServer ? "index" : "topic", id);
        return server instanceof SearchServer search
                ? common + "{kind: middleware, id: target, type: elasticsearch, url: '" + search.url() + "'}\n---\n"
                        + "{kind: index, id: " + id
                        + ", middleware: target, instance: shop, table: shop.orders, replicas: 0}"
                : common + "{kind: middleware, id: target, type: kafka, url: '" + server.address() + "'}";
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
