package io.duckula.ops.monitor;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One long operation that a console runs or has run. Times are ISO instants.
 *
 * @param action {@code verify}, {@code repair}, {@code reindex}, {@code resync}, {@code replay},
 *     {@code fetch}, {@code initialise} or {@code rotate}
 * @param subject what it works on, such as {@code dump/users}
 * @param state {@code running}, which includes waiting for its turn, {@code finished} or {@code failed}
 * @param lines what it found and did; or else the problem, and the cure
 */
public record BackgroundRun(
        String id,
        String action,
        String subject,
        String state,
        String startedAt,
        @Nullable String endedAt,
        List<String> lines) {

    static BackgroundRun begin(String action, String subject) {
        return new BackgroundRun(
                UUID.randomUUID().toString(),
                action,
                subject,
                "running",
                Instant.now().toString(),
                null,
                List.of());
    }

    public boolean unfinished() {
        return endedAt == null;
    }

    BackgroundRun end(boolean succeeded, List<String> outcome) {
        return new BackgroundRun(
                id,
                action,
                subject,
                succeeded ? "finished" : "failed",
                startedAt,
                Instant.now().toString(),
                List.copyOf(outcome));
    }
}
