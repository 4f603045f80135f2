package io.duckula.scheduler;

import io.duckula.common.fleet.Assignment;
import io.duckula.common.text.Cron;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Tracks when a cron expression next fires. Any number of missed firings count as one. */
final class CronSchedule {
    private Assignment.@Nullable Due due;

    CronSchedule(Assignment.@Nullable Due stored) {
        this.due = stored;
    }

    /** Returns whether the schedule has fired since the last call. A new or edited schedule has not fired yet. */
    boolean advance(@Nullable String schedule, Instant now) {
        boolean unchanged = due != null && due.schedule().equals(schedule);
        if (due == null || !unchanged || due.at() <= now.toEpochMilli()) {
            due = schedule == null
                    ? null
                    : new Assignment.Due(schedule, Cron.next(schedule, now).toEpochMilli());
            return unchanged;
        }
        return false;
    }

    Assignment.@Nullable Due due() {
        return due;
    }
}
