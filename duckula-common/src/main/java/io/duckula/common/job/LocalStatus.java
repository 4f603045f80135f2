package io.duckula.common.job;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import io.duckula.plugin.change.Operation;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one process knows of its own part in a job, without asking ZooKeeper.
 *
 * @param position its checkpoint, as users type it
 * @param counts its metrics, by name
 */
public record LocalStatus(
        Phase phase, @Nullable String position, @Nullable Long lagMs, Map<String, Long> counts) {
    /** What a process is doing. Unlike a {@link JobState}, this also describes those without the lock. */
    public enum Phase {
        /** It is asking for the lock, fixing its start or connecting. */
        STARTING,
        /** Another process holds the lock, and this one is in the queue. */
        STANDBY,
        RUNNING,
        /** The source, the target or ZooKeeper is down. */
        RETRYING,
        STOPPING;

        /** A standby counts, since a rolling update would otherwise never end the process that it waits for. */
        public boolean isReady() {
            return this == RUNNING || this == STANDBY;
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A metric's value; zero if it was never touched. */
    public long count(String name) {
        return counts.getOrDefault(name, 0L);
    }

    /** The changes that the target has acknowledged, among the counts of a job or a process. */
    public static long changes(Map<String, Long> counts) {
        return Stream.of(Operation.values())
                .mapToLong(operation -> counts.getOrDefault(operation.name().toLowerCase(Locale.ROOT), 0L))
                .sum();
    }

    static Map<String, Long> countsOf(MetricRegistry metrics) {
        Map<String, Long> counts = new TreeMap<>();
        metrics.getCounters().forEach((name, counter) -> counts.put(name, counter.getCount()));
        metrics.getMetrics().forEach((name, metric) -> {
            if (metric instanceof Gauge<?> gauge && gauge.getValue() instanceof Long value) {
                counts.put(name, value);
            }
        });
        return counts;
    }
}
