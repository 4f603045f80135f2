package io.duckula.ops.schedule;

import io.duckula.common.fleet.Assignment.Launched;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.JobSpec;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Runs a dump's verify on its schedule. A verify takes no lock, so only its server tells when it has ended. */
final class VerifyKeeper implements Keeper {
    private final Posting posting;
    private final Stations stations;

    VerifyKeeper(Posting posting, Stations stations) {
        this.posting = posting;
        this.stations = stations;
    }

    @Override
    public Posting posting() {
        return posting;
    }

    @Override
    public void keep(JobSpec job) {
        String schedule = job instanceof DumpSpec dump ? dump.schedules().verify() : null;
        List<Station> allowed = stations.allowedFor(job);
        boolean clusterKeepsTime = schedule != null && Stations.allSupervise(allowed);
        followClock(schedule, clusterKeepsTime);
        if (posting.isCalling()) {
            return;
        }
        if (posting.order() != null) {
            // A cluster would not tell when it has ended.
            run(job, allowed.stream().filter(station -> !station.supervises()).toList(), null);
        } else if (clusterKeepsTime) {
            run(job, allowed, schedule);
        } else {
            posting.rest();
        }
    }

    private void followClock(@Nullable String schedule, boolean clusterKeepsTime) {
        boolean fired = posting.timetable().advance(schedule, Instant.now());
        if (schedule == null || clusterKeepsTime) {
            if (posting.order() != null) {
                posting.takeUp(null);
            }
        } else if (fired && posting.order() == null) {
            posting.takeUp(UUID.randomUUID().toString());
        } else if (fired) {
            posting.leaveOut();
        }
    }

    private void run(JobSpec job, List<Station> allowed, @Nullable String cron) {
        posting.tend(job, allowed, cron, process -> posting.isSupervised() ? releaseLives() : isAtWork(process));
        if (posting.isVacant(cron)) {
            posting.launch(job, allowed, cron, false);
        }
    }

    private boolean releaseLives() {
        boolean gone = posting.isGone();
        if (gone) {
            posting.died(true);
        } else {
            posting.seenAlive(false);
        }
        return !gone;
    }

    private boolean isAtWork(Launched process) {
        if (!posting.isGone() && !posting.isOutOfReach()) {
            return true;
        }
        String began = Instant.ofEpochMilli(process.since()).truncatedTo(ChronoUnit.SECONDS) + ": ";
        Station station = posting.station();
        posting.retire();
        posting.takeUp(null);
        if (station == null || !station.isHealthy()) {
            posting.showOutcome(began + "Its server could no longer be reached.");
        } else {
            posting.readLog(
                    station,
                    2,
                    log -> posting.showOutcome(began + LogExcerpts.verdict(log)),
                    failure -> posting.showOutcome(began + failure));
        }
        return false;
    }
}
