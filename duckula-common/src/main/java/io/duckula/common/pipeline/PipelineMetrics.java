package io.duckula.common.pipeline;

import com.codahale.metrics.Counter;
import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import io.duckula.plugin.change.Operation;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A pipeline's metrics. The counters are shared between threads, so they are touched once per batch. */
final class PipelineMetrics {
    private static final String QUEUE_BYTES = "queueBytes";

    private final List<Counter> rowsByOperation;
    private final Counter superseded;
    private final Counter retries;
    private final Counter parked;

    PipelineMetrics(MetricRegistry registry, Backlog backlog) {
        rowsByOperation = Arrays.stream(Operation.values())
                .map(operation -> registry.counter(operation.name().toLowerCase(Locale.ROOT)))
                .toList();
        superseded = registry.counter("superseded");
        retries = registry.counter("retries");
        parked = registry.counter("parked");
        registry.remove(QUEUE_BYTES);
        registry.register(QUEUE_BYTES, (Gauge<Long>) backlog::bytes);
    }

    /** Counts the first {@code count} changes of an attempt, which will not be sent again. */
    void delivered(Attempt<?> attempt, int count) {
        int[] rows = new int[rowsByOperation.size()];
        for (int index = 0; index < count; index++) {
            @SuppressWarnings("EnumOrdinal") // It only indexes a list made from values().
            int operation = attempt.change(index).operation().ordinal();
            rows[operation] += attempt.isParked(index) ? 0 : 1;
        }
        for (int operation = 0; operation < rows.length; operation++) {
            if (rows[operation] > 0) {
                rowsByOperation.get(operation).inc(rows[operation]);
            }
        }
        superseded.inc(attempt.supersededAmong(count));
    }

    void retried() {
        retries.inc();
    }

    void parked() {
        parked.inc();
    }
}
