package io.duckula.scheduler;

import io.duckula.common.fleet.Assignment;
import io.duckula.common.text.Cron;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When a cron expression next fires. However many firings were missed, they are made up for by one. */
final class CronSchedule {
    private Assignment.@Nullable Due due;

    CronSchedule(Assignment.@Nullable Due stored) {
        this.due = stored;
    }

    /** Says whether the schedule has fired since the last call. One that is new or edited has not. */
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
