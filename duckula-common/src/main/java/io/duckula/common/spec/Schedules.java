package io.duckula.common.spec;

import io.duckula.common.text.Cron;
import org.jspecify.annotations.Nullable;

/**
 * When the scheduler starts a dump, and a verify of it. Each is a cron expression in UTC, or null for never.
 */
public record Schedules(@Nullable String dump, @Nullable String verify) {
    static Schedules read(FieldReader job) {
        return new Schedules(
                job.optional("schedule", text -> Cron.check(text)),
                job.optional("verifySchedule", text -> Cron.check(text)));
    }
}
