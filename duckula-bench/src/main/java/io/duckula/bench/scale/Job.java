package io.duckula.bench.scale;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.bench.harness.Duckula;
import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Running;
import io.duckula.sandbox.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.regex.Pattern;

/** One job's process, seen from outside. */
final class Job implements AutoCloseable {
    private static final Pattern ROWS = Pattern.compile("(?m)^duckula_rows_total\\{.*} (\\S+)$");

    private final Running running;
    private final URI metrics;

    private Job(Running running, URI metrics) {
        this.running = running;
        this.metrics = metrics;
    }

    static Job start(Lab lab, String kind, String id) throws IOException {
        return start(lab, kind, id, "");
    }

    static Job start(Lab lab, String kind, String id, String javaOptions) throws IOException {
        String address = Ports.HOST + ":" + Ports.free();
        ProcessBuilder command = lab.duckula().measured(id, "run", kind, id);
        command.environment().put("DUCKULA_HTTP", address);
        Duckula.addJavaOptions(command, javaOptions);
        return new Job(Running.start(kind + "/" + id, command), URI.create("http://" + address + "/metrics"));
    }

    void collectGarbage() throws IOException, InterruptedException {
        running.collectGarbage();
    }

    void kill() {
        running.process().destroyForcibly().onExit().join();
    }

    Duration cpu() {
        return running.cpu();
    }

    /** Throws if the process has ended with a failure. */
    void requireHealthy() throws IOException, InterruptedException {
        if (!running.process().isAlive()) {
            running.awaitSuccess();
        }
    }

    /** The changes that its target has acknowledged; 0 while it does not listen. */
    long acknowledged() throws IOException, InterruptedException {
        requireHealthy();
        try (InputStream in = metrics.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return ROWS.matcher(new String(in.readAllBytes(), UTF_8))
                    .results()
                    .mapToLong(line -> (long) Double.parseDouble(line.group(1)))
                    .sum();
        } catch (ConnectException starting) {
            return 0;
        }
    }

    /** Waits until exactly this many changes are acknowledged. */
    Curve<Duration> awaitAcknowledged(long changes) throws IOException, InterruptedException {
        return Curve.follow(running.name(), changes, this::acknowledged, this::cpu);
    }

    @Override
    public void close() {
        running.close();
    }
}
