package io.duckula.bench.contender;

import io.duckula.bench.adapter.Assignment;
import io.duckula.bench.check.Format;
import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Running;
import io.duckula.bench.report.Panel.Side;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A program that takes part in a measure, in a fresh JVM for each run.
 *
 * @param format that of its messages; null for a limit, which delivers no rows
 */
public record Contender(String name, Side side, @Nullable Format format, Launcher launcher) {
    /** Does what must be done before a run and is not timed, and returns the command that is. */
    public interface Launcher {
        ProcessBuilder prepare(Lab lab, Assignment assignment) throws IOException, InterruptedException;
    }

    /** Prepares a run, and returns what starts it. */
    public Launch prepare(Lab lab, Assignment assignment, Sink sink) throws IOException, InterruptedException {
        ProcessBuilder command = launcher.prepare(lab, assignment);
        assignment.addTo(command.environment());
        sink.connect(command);
        // Or the harness might collect what the last check left behind in the middle of this run.
        System.gc();
        return () -> Running.start(name, command);
    }

    /** A run that is ready to start. */
    public interface Launch {
        Running start() throws IOException;
    }
}
