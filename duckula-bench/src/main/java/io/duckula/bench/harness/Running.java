package io.duckula.bench.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A child process that ends when this is closed, or when the benchmark is interrupted. */
public final class Running implements AutoCloseable {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final String name;
    private final Process process;
    private final Thread killer;
    private Duration cpu = Duration.ZERO;

    private Running(String name, Process process) {
        this.name = name;
        this.process = process;
        this.killer = new Thread(process::destroyForcibly, "kill " + name);
        Runtime.getRuntime().addShutdownHook(killer);
    }

    public static Running start(String name, ProcessBuilder command) throws IOException {
        return new Running(name, command.start());
    }

    public String name() {
        return name;
    }

    public Process process() {
        return process;
    }

    /** The CPU time of all its threads, in steps of 10 ms. After its end, the last that was read. */
    public Duration cpu() {
        cpu = process.info().totalCpuDuration().orElse(cpu);
        return cpu;
    }

    /** Has its JVM collect all garbage. */
    public void collectGarbage() throws IOException, InterruptedException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        new ProcessBuilder(jcmd, Long.toString(process.pid()), "GC.run")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor();
    }

    /** Waits until it has done something, such as "deliver a row", and fails if it ends or hangs first. */
    public void await(String deed, BooleanSupplier isDone) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!isDone.getAsBoolean()) {
            if (process.waitFor(10, TimeUnit.MILLISECONDS)) {
                throw new IOException(name + " exited with " + process.exitValue() + ", and did not " + deed + ".");
            }
            if (System.nanoTime() - deadline > 0) {
                throw new IOException(name + " did not " + deed + " in " + PATIENCE.toMinutes() + " minutes.");
            }
        }
    }

    /** Waits for its end, and fails unless it succeeded. */
    public void awaitSuccess() throws IOException, InterruptedException {
        if (process.waitFor() != 0) {
            throw new IOException(name + " exited with " + process.exitValue() + ".");
        }
    }

    /** Asks it to stop first, so that a job releases its lock and a flight recording is written. */
    @Override
    public void close() {
        try {
            process.toHandle().destroy();
            process.waitFor(TIME_TO_STOP.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            process.destroyForcibly();
            Runtime.getRuntime().removeShutdownHook(killer);
        }
    }

    /** Runs a command to its end, and returns the seconds from its launch. It fails unless the command succeeds. */
    public static double seconds(String name, ProcessBuilder command) throws IOException, InterruptedException {
        long launch = System.nanoTime();
        try (Running running = start(name, command.redirectOutput(ProcessBuilder.Redirect.DISCARD))) {
            running.awaitSuccess();
            return (System.nanoTime() - launch) / 1e9;
        }
    }
}
