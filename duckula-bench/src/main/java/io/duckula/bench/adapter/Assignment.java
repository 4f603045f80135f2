package io.duckula.bench.adapter;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a contender is to do in one run. It travels in environment variables, which also reach duckula's plugins.
 *
 * @param port MySQL's, on loopback
 * @param from where to start, as {@code FILE:OFFSET}
 * @param gtidsBefore the same place as a GTID set
 * @param until where the backlog ends; null if the rows are yet to be written, and their arrival is to be stamped
 * @param rows how many changes of {@code shop.orders} to deliver
 * @param topic where to send them; null for standard output
 * @param folder the run's own, for its files
 */
public record Assignment(
        int port,
        String from,
        String gtidsBefore,
        @Nullable String until,
        long rows,
        @Nullable Topic topic,
        Path folder) {
    public record Topic(String broker, String name) {}

    static Assignment fromEnvironment() {
        String broker = System.getenv("BENCH_BROKER");
        return new Assignment(
                Integer.parseInt(variable("BENCH_PORT")),
                variable("BENCH_FROM"),
                variable("BENCH_GTIDS"),
                System.getenv("BENCH_UNTIL"),
                Long.parseLong(variable("BENCH_ROWS")),
                broker == null ? null : new Topic(broker, variable("BENCH_TOPIC")),
                Path.of(variable("BENCH_FOLDER")));
    }

    public void addTo(Map<String, String> environment) {
        environment.keySet().removeIf(name -> name.startsWith("BENCH_"));
        environment.put("BENCH_PORT", String.valueOf(port));
        environment.put("BENCH_FROM", from);
        environment.put("BENCH_GTIDS", gtidsBefore);
        environment.put("BENCH_ROWS", String.valueOf(rows));
        environment.put("BENCH_FOLDER", folder.toString());
        if (until != null) {
            environment.put("BENCH_UNTIL", until);
        }
        if (topic != null) {
            environment.put("BENCH_BROKER", topic.broker());
            environment.put("BENCH_TOPIC", topic.name());
        }
    }

    public boolean isLive() {
        return until == null;
    }

    /** The file that a contender creates once it has delivered its last row. */
    public Path doneMarker() {
        return folder.resolve("done");
    }

    String fromFile() {
        return from.substring(0, from.indexOf(':'));
    }

    long fromOffset() {
        return Long.parseLong(from.substring(from.indexOf(':') + 1));
    }

    private static String variable(String name) {
        return requireNonNull(System.getenv(name), name);
    }
}
