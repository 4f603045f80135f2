package io.duckula.ops.monitor;

import io.duckula.common.spec.SpecKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides what to tell: a trouble once it has lasted, and its end once that has. So a job that flickers causes no flood.
 * One thread uses it.
 */
final class Alerts {
    private final Duration hold;
    private final Set<Subject> told = new HashSet<>();

    /** Since when each subject has been otherwise than was last told. */
    private final Map<Subject, Instant> changedAt = new HashMap<>();

    record Subject(SpecKey job, Trouble trouble) {}

    /** {@code detail} is null if the trouble is over. */
    record Alert(Subject subject, @Nullable String detail) {}

    Alerts(Duration hold) {
        this.hold = hold;
    }

    /** An alert stays due until it is {@link #delivered}, or no longer true. */
    List<Alert> due(List<JobSummary> jobs, Instant now) {
        Map<Subject, String> present = new LinkedHashMap<>();
        jobs.forEach(job ->
                job.troubles().forEach((trouble, text) -> present.put(new Subject(job.key(), trouble), text)));
        Set<Subject> changed = new LinkedHashSet<>(present.keySet());
        changed.addAll(told);
        changed.removeIf(subject -> present.containsKey(subject) && told.contains(subject));
        changedAt.keySet().retainAll(changed);
        List<Alert> due = new ArrayList<>();
        for (Subject subject : changed) {
            if (!changedAt.computeIfAbsent(subject, unused -> now).plus(hold).isAfter(now)) {
                due.add(new Alert(subject, present.get(subject)));
            }
        }
        return due;
    }

    void delivered(Alert alert) {
        changedAt.remove(alert.subject);
        if (alert.detail == null) {
            told.remove(alert.subject);
        } else {
            told.add(alert.subject);
        }
    }

    /** For when another console may have told what this one does not know. */
    void forget() {
        told.clear();
        changedAt.clear();
    }
}
