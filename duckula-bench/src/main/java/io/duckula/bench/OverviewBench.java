package io.duckula.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.sandbox.ZookeeperServer;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Times the overview of the packaged console. Its jobs are stored but not started: no one machine could run them. */
final class OverviewBench {
    private static final int JOBS = 500;
    private static final int REQUESTS = 21;
    private static final String ANNOUNCEMENT = "The console is at ";

    private final HttpClient browser =
            HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
    private final String password = UUID.randomUUID().toString();

    void run(Path distribution) throws IOException, InterruptedException {
        try (ZookeeperServer zooKeeper = ZookeeperServer.start()) {
            Commands duckula = new Commands(distribution, zooKeeper);
            duckula.run(specs(), "apply", "-f", "-");
            ProcessBuilder command = duckula.prepare("console", "--port", "0");
            command.environment().put("DUCKULA_CONSOLE_FIRST_PASSWORD", password);
            Process console = command.start();
            try {
                String line = console.inputReader(UTF_8).readLine();
                if (line == null || !line.startsWith(ANNOUNCEMENT)) {
                    throw new IOException("The console did not start.");
                }
                measure(URI.create(line.substring(ANNOUNCEMENT.length())));
            } finally {
                console.destroyForcibly();
            }
        }
    }

    private static String specs() {
        return """
                {kind: instance, id: shop, host: 127.0.0.1, user: duckula}
                ---
                {kind: middleware, id: bus, type: kafka, url: '127.0.0.1:9092'}
                """ + IntStream.range(0, JOBS).mapToObj(OverviewBench::task).collect(Collectors.joining());
    }

    private static String task(int number) {
        return """
                ---
                {kind: task, id: t%1$s, instance: shop, middleware: bus, rules: "shop`t%1$s`{'topic':'t%1$s'}"}
                """.formatted(number);
    }

    private void measure(URI console) throws IOException, InterruptedException {
        browser.send(
                HttpRequest.newBuilder(console.resolve("login"))
                        .header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(BodyPublishers.ofString("user=admin&password=" + password))
                        .build(),
                BodyHandlers.discarding());
        double first = millisOfOverview(console);
        double[] later = new double[REQUESTS];
        for (int request = 0; request < REQUESTS; request++) {
            later[request] = millisOfOverview(console);
        }
        Arrays.sort(later);
        System.out.printf(
                Locale.ROOT,
                "Overview of %d jobs: %.0f ms the first time; then a median of %.0f ms, and at most %.0f ms%n",
                JOBS,
                first,
                later[REQUESTS / 2],
                later[REQUESTS - 1]);
    }

    private double millisOfOverview(URI console) throws IOException, InterruptedException {
        long asked = System.nanoTime();
        String page = browser.send(HttpRequest.newBuilder(console).build(), BodyHandlers.ofString())
                .body();
        double millis = (System.nanoTime() - asked) / 1e6;
        if (!page.contains("<strong>" + JOBS + "</strong>")) {
            throw new IOException("The overview does not count " + JOBS + " jobs.");
        }
        return millis;
    }
}
