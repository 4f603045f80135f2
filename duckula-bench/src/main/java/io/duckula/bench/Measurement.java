package io.duckula.bench;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * One run, taken from outside the process, from its first output to its last row. Start-up is left out; compilation and
 * garbage collection are counted.
 *
 * @param secondsFromLaunch includes start-up, and so whatever a reader did ahead of its first output
 */
record Measurement(double rowsPerSecond, double cpuSecondsPerMillionRows, double secondsFromLaunch) {
    /** The system counts CPU time in steps of this size, so reading it more often gains nothing. */
    private static final long CPU_SAMPLE_NANOS = Duration.ofMillis(10).toNanos();

    /** Runs the contender once, and fails unless it prints exactly the lines that it owes. */
    static Measurement take(Contender contender, Backlog backlog) throws IOException, InterruptedException {
        long expectedLines = contender.printsRows() ? backlog.changes() : 2;
        long launch = System.nanoTime();
        Process process = contender.start(backlog);
        try (InputStream output = process.getInputStream()) {
            byte[] buffer = new byte[1 << 16];
            long lines = countLines(buffer, output.read(buffer));
            long start = System.nanoTime();
            Duration cpuAtStart = cpu(process, Duration.ZERO);
            Duration cpu = cpuAtStart;
            long sampled = start;
            long now = start;
            int length;
            while (lines < expectedLines && (length = output.read(buffer)) >= 0) {
                lines += countLines(buffer, length);
                now = System.nanoTime();
                // Sampled along the way, since a process that has exited no longer tells.
                if (lines >= expectedLines || now - sampled >= CPU_SAMPLE_NANOS) {
                    cpu = cpu(process, cpu);
                    sampled = now;
                }
            }
            process.getOutputStream().close();
            while ((length = output.read(buffer)) >= 0) {
                lines += countLines(buffer, length);
            }
            contender.awaitSuccess(process);
            if (lines != expectedLines) {
                throw new IOException(contender.name() + " printed " + lines + " lines, not " + expectedLines + ".");
            }
            return new Measurement(
                    backlog.changes() * 1e9 / (now - start),
                    cpu.minus(cpuAtStart).toMillis() * 1e3 / backlog.changes(),
                    (now - launch) / 1e9);
        } finally {
            process.destroyForcibly();
        }
    }

    /** The median of each figure. */
    static Measurement median(List<Measurement> runs) {
        return new Measurement(
                median(runs, Measurement::rowsPerSecond),
                median(runs, Measurement::cpuSecondsPerMillionRows),
                median(runs, Measurement::secondsFromLaunch));
    }

    private static double median(List<Measurement> runs, ToDoubleFunction<Measurement> figure) {
        double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private static Duration cpu(Process process, Duration lastKnown) {
        return process.info().totalCpuDuration().orElse(lastKnown);
    }

    private static int countLines(byte[] buffer, int length) {
        int lines = 0;
        for (int i = 0; i < length; i++) {
            lines += buffer[i] == '\n' ? 1 : 0;
        }
        return lines;
    }
}
