package io.duckula.bench.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.bench.harness.Running;
import io.duckula.bench.workload.Orders;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.RedisServer;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Redis, whose tool is {@code redis-cli --pipe} with one HSET for each row. */
record RedisTarget(RedisServer server, MysqlServer source) implements BulkTarget {
    static RedisTarget start(MysqlServer source) {
        return new RedisTarget(RedisServer.start("appendonly no"), source);
    }

    @Override
    public String middleware() {
        return "type: redis, url: 'redis://" + server.address() + "'";
    }

    @Override
    public String rule() {
        return "shop`orders`{'key':'orders:%s'}";
    }

    @Override
    public ProcessBuilder export(Path file) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            for (List<@Nullable String> row :
                    source.query("SELECT " + String.join(", ", Orders.COLUMNS) + " FROM shop.orders")) {
                List<String> words = new ArrayList<>(List.of("HSET", "orders:" + row.get(0)));
                for (int column = 0; column < row.size(); column++) {
                    String value = row.get(column);
                    if (value != null) {
                        words.addAll(List.of(Orders.COLUMNS.get(column), value));
                    }
                }
                out.write("*" + words.size() + "\r\n");
                for (String word : words) {
                    out.write("$" + word.getBytes(UTF_8).length + "\r\n" + word + "\r\n");
                }
            }
        }
        return client("--pipe").redirectInput(file.toFile());
    }

    @Override
    public void empty() throws IOException, InterruptedException {
        Running.seconds("redis-cli", client("FLUSHALL"));
    }

    private ProcessBuilder client(String argument) {
        return new ProcessBuilder(server.client().toString(), "-h", Ports.HOST, "-p", "" + server.port(), argument);
    }

    @Override
    public void close() {
        server.close();
    }
}
