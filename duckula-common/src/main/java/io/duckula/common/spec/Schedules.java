package io.duckula.common.spec;

import org.jspecify.annotations.Nullable;

/**
 * When the scheduler starts a dump, and a verify of it. Each is a cron expression, or null for never.
 */
public record Schedules(@Nullable String dump, @Nullable String verify) {
    static Schedules read(Members job) {
        return new Schedules(job.optional("schedule", text -> text), job.optional("verifySchedule", text -> text));
    }
}
