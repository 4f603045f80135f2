package io.duckula.ops.web.services;

import io.duckula.ops.monitor.JobSummary;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** Words numbers and times the same way in both languages. What is unknown becomes a dash. */
public final class Show {
    private static final String UNKNOWN = "–";
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    public String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    public String rate(JobSummary job) {
        Double rate = job.rate();
        return rate == null ? UNKNOWN : String.format(Locale.ROOT, rate > 0 && rate < 10 ? "%.1f/s" : "%,.0f/s", rate);
    }

    public String lag(JobSummary job) {
        Long millis = job.status().lagMs();
        if (millis == null) {
            return UNKNOWN;
        }
        if (millis < 1000) {
            return millis + " ms";
        }
        return millis < 120_000 ? millis / 1000 + " s" : number(millis / 60_000) + " min";
    }

    public String time(String iso) {
        return TIME.format(Instant.parse(iso));
    }

    public String instant(Instant time) {
        return TIME.format(time);
    }

    public String moment(long epochMillis) {
        return TIME.format(Instant.ofEpochMilli(epochMillis));
    }

    public String list(List<String> items) {
        return String.join(", ", items);
    }

    /** The stylesheet's class for a state. */
    public String tone(String state) {
        return switch (state) {
            case "running" -> "ok";
            case "starting", "waiting", "finished" -> "info";
            case "retrying" -> "warn";
            case "failed", "unknown" -> "bad";
            default -> "plain";
        };
    }
}
