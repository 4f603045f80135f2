package io.duckula.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A process that a {@link Workspace} started. Thread-safe. */
final class Child {
    private static final int LINES_SHOWN = 15;

    private final Process process;
    private final Path log;
    private final CompletableFuture<Void> struckOff;

    /** Removes {@code guardEntry} when the process ends, so that the guard never kills a process id that was reused. */
    Child(Process process, Path guardEntry, Path log) {
        this.process = process;
        this.log = log;
        this.struckOff = process.onExit().thenRun(() -> guardEntry.toFile().delete());
    }

    long pid() {
        return process.pid();
    }

    int exitCode() {
        return process.exitValue();
    }

    boolean endsWithin(Duration timeout) {
        try {
            return process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw SandboxException.interrupted(e);
        }
    }

    /** Sends SIGKILL to the process and its descendants, and returns once it has ended. */
    void kill() {
        if (process.isAlive()) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
        struckOff.join();
    }

    String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new SandboxException("Cannot read " + log + ".", e);
        }
    }

    /** The end of the output, worded to follow a sentence that says what failed. */
    String lastOutput() {
        List<String> lines = output().lines()
                .filter(line -> !line.isBlank() && !line.startsWith("\tat "))
                .toList();
        return lines.isEmpty()
                ? "It printed nothing."
                : "Its last output:\n"
                        + String.join("\n", lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size()));
    }
}
