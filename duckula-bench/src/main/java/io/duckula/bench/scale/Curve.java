package io.duckula.bench.scale;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * How a count of rows rose to its end.
 *
 * @param samples from the launch to the first that has every row
 * @param <T> what else was read with each sample
 */
record Curve<T>(List<Sample<T>> samples) {
    private static final Duration STEP = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    interface Count {
        long read() throws IOException, InterruptedException;
    }

    record Sample<T>(long nanos, long rows, T reading) {}

    /** The stretch between two samples. */
    record Span<T>(Sample<T> from, Sample<T> to) {
        double seconds() {
            return (to.nanos - from.nanos) / 1e9;
        }

        double rowsPerSecond() {
            return (to.rows - from.rows) / seconds();
        }

        double microsPerRow(Function<T, Duration> cpu) {
            return cpu.apply(to.reading).minus(cpu.apply(from.reading)).toNanos() / 1e3 / (to.rows - from.rows);
        }
    }

    /** Samples from now on, and fails if the count stalls or overshoots. */
    static <T> Curve<T> follow(String subject, long rows, Count count, Supplier<T> reading)
            throws IOException, InterruptedException {
        Sample<T> last = new Sample<>(System.nanoTime(), 0, reading.get());
        List<Sample<T>> samples = new ArrayList<>(List.of(last));
        long risenAt = last.nanos;
        while (last.rows < rows && System.nanoTime() - risenAt < PATIENCE.toNanos()) {
            Thread.sleep(STEP.toMillis());
            long counted = count.read();
            risenAt = counted > last.rows ? System.nanoTime() : risenAt;
            last = new Sample<>(System.nanoTime(), counted, reading.get());
            samples.add(last);
        }
        if (last.rows != rows) {
            throw new IOException(subject + " came to " + last.rows + " rows, not " + rows + ".");
        }
        return new Curve<>(samples);
    }

    Span<T> fromLaunch() {
        return from(0);
    }

    Span<T> fromFirstRow() {
        return from(1);
    }

    Span<T> secondHalf() {
        return from(samples.get(samples.size() - 1).rows / 2);
    }

    /** A run that is over within one step counts as that step. */
    private Span<T> from(long rows) {
        int first = 0;
        while (first < samples.size() - 2 && samples.get(first).rows < rows) {
            first++;
        }
        return new Span<>(samples.get(first), samples.get(samples.size() - 1));
    }
}
