package io.duckula.bench.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.bench.harness.Duckula;
import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Measure;
import io.duckula.bench.harness.Running;
import io.duckula.bench.harness.Statistics;
import io.duckula.bench.report.Figures;
import io.duckula.bench.report.Report;
import io.duckula.sandbox.ZookeeperServer;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Times the overview of the packaged console. Its jobs are stored but not started: no one machine could run them. */
public final class OverviewTime implements Measure {
    private static final int JOBS = 500;
    private static final int REQUESTS = 21;
    private static final String ANNOUNCEMENT = "The console is at ";

    private final HttpClient browser =
            HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
    private final String password = UUID.randomUUID().toString();

    @Override
    public String name() {
        return "overview";
    }

    @Override
    public void run(Lab lab, Report report) throws IOException, InterruptedException {
        // The shared ZooKeeper would add the jobs of other measures.
        try (ZookeeperServer zooKeeper = ZookeeperServer.start()) {
            Duckula duckula = new Duckula(lab.plan(), lab.folder("console"), zooKeeper);
            duckula.apply(specs());
            ProcessBuilder command = duckula.measured(name(), "console", "--port", "0");
            command.environment().put("DUCKULA_CONSOLE_FIRST_PASSWORD", password);
            try (Running console = Running.start("The console", command)) {
                String line = console.process().inputReader(UTF_8).readLine();
                if (line == null || !line.startsWith(ANNOUNCEMENT)) {
                    throw new IOException("The console did not start.");
                }
                measure(URI.create(line.substring(ANNOUNCEMENT.length())), report);
            }
        }
    }

    private static String specs() {
        return """
                {kind: instance, id: shop, host: 127.0.0.1, user: duckula}
                ---
                {kind: middleware, id: bus, type: kafka, url: '127.0.0.1:9092'}
                """ + IntStream.range(0, JOBS).mapToObj(OverviewTime::task).collect(Collectors.joining());
    }

    private static String task(int number) {
        return """
                ---
                {kind: task, id: t%1$s, instance: shop, middleware: bus, rules: "shop`t%1$s`{'topic':'t%1$s'}"}
                """.formatted(number);
    }

    private void measure(URI console, Report report) throws IOException, InterruptedException {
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
        report.table(
                        "The overview",
                        "The console's overview of " + JOBS + " stored tasks, asked for " + REQUESTS
                                + " times after the first.",
                        "Request",
                        "ms")
                .row("The first", Figures.of(first))
                .row("The median", Figures.of(Statistics.median(later)))
                .row("The longest", Figures.of(Statistics.percentile(100, later)));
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
