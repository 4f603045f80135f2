package io.duckula.common.probe;

import io.duckula.common.job.LocalStatus;
import io.duckula.plugin.change.Operation;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A job's metrics in Prometheus's text format. A value that is unknown is left out rather than given as zero. */
final class PrometheusText {
    static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private static final String COUNTER = "counter";
    private static final String GAUGE = "gauge";

    private final StringBuilder text = new StringBuilder();
    private final String jobLabels;

    private PrometheusText(String kind, String id) {
        jobLabels = label("kind", kind) + "," + label("id", id);
    }

    static String of(
            String kind, String id, LocalStatus vitals, @Nullable Integer deadLetters, @Nullable Integer warnings) {
        Map<String, Long> rest = new TreeMap<>(vitals.counts());
        Map<String, Long> rows = new LinkedHashMap<>();
        for (Operation operation : Operation.values()) {
            String name = operation.name().toLowerCase(Locale.ROOT);
            rows.put(name, take(rest, name));
        }
        Map<String, Long> phases = new LinkedHashMap<>();
        for (LocalStatus.Phase phase : LocalStatus.Phase.values()) {
            phases.put(phase.label(), phase == vitals.phase() ? 1L : 0L);
        }
        Long lagMs = vitals.lagMs();
        BigDecimal lag = lagMs == null ? null : BigDecimal.valueOf(lagMs, 3);

        PrometheusText out = new PrometheusText(kind, id);
        out.family("state", GAUGE, "1 for what this process is doing.", "state", phases);
        out.family("rows_total", COUNTER, "Changes that the target has acknowledged.", "operation", rows);
        out.single("superseded_total", COUNTER, "Changes older than the target's.", take(rest, "superseded"));
        out.single("lag_seconds", GAUGE, "How far delivery is behind the source.", lag);
        out.single("queue_bytes", GAUGE, "Bytes between source and acknowledgement.", take(rest, "queueBytes"));
        out.single("retries_total", COUNTER, "Pauses before trying changes again.", take(rest, "retries"));
        out.single("parked_total", COUNTER, "Bad rows stored as dead letters.", take(rest, "parked"));
        out.single("dead_letters", GAUGE, "Dead letters that are stored now.", deadLetters);
        out.single("drift_warnings", GAUGE, "Warnings that the target may differ from the source.", warnings);
        out.family("other", "untyped", "The counts of sources and plugins.", "name", rest);
        return out.text.toString();
    }

    private static long take(Map<String, Long> counts, String name) {
        Long count = counts.remove(name);
        return count == null ? 0 : count;
    }

    private void single(String name, String type, String help, @Nullable Number value) {
        heading(name, type, help);
        if (value != null) {
            sample(name, jobLabels, value);
        }
    }

    private void family(String name, String type, String help, String labelName, Map<String, Long> values) {
        heading(name, type, help);
        values.forEach((member, value) -> sample(name, jobLabels + "," + label(labelName, member), value));
    }

    private void heading(String name, String type, String help) {
        text.append("# HELP duckula_" + name + " " + help + "\n# TYPE duckula_" + name + " " + type + "\n");
    }

    private void sample(String name, String labels, Number value) {
        text.append("duckula_" + name + "{" + labels + "} " + value + "\n");
    }

    private static String label(String name, String value) {
        return name + "=\"" + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + "\"";
    }
}
