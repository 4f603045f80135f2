package io.duckula.scheduler;

import io.duckula.common.fleet.Assignment.Launched;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.JobSpec;
import io.duckula.engine.VerifyHistory;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs a dump's verify on its schedule. A verify takes no lock, so only its server tells when it has ended. */
final class VerifyReconciler implements Reconciler {
    private final JobPlacement posting;
    private final ServerPool stations;
    private final VerifyHistory results;

    VerifyReconciler(JobPlacement posting, ServerPool stations, VerifyHistory results) {
        this.results = results;
        this.posting = posting;
        this.stations = stations;
    }

    @Override
    public JobPlacement posting() {
        return posting;
    }

    @Override
    public void keep(JobSpec job) {
        String schedule = job instanceof DumpSpec dump ? dump.schedules().verify() : null;
        List<ServerHandle> allowed = stations.allowedFor(job);
        boolean clusterKeepsTime = schedule != null && ServerPool.allSupervise(allowed);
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

    private void run(JobSpec job, List<ServerHandle> allowed, @Nullable String cron) {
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
        ServerHandle station = posting.station();
        Optional<VerifyHistory.Result> result = results.list().stream()
                .filter(each -> !each.repair() && Instant.parse(each.at()).toEpochMilli() >= process.since())
                .findFirst();
        posting.retire();
        posting.takeUp(null);
        if (result.isPresent()) {
            posting.showOutcome(began + describe(result.get()));
        } else if (station == null || !station.isHealthy()) {
            posting.showOutcome(began + "Its server could no longer be reached.");
        } else {
            posting.readLog(
                    station,
                    2,
                    log -> posting.showOutcome(began + LogExcerpts.end(log)),
                    failure -> posting.showOutcome(began + failure));
        }
        return false;
    }

    private static String describe(VerifyHistory.Result result) {
        String counts = result.counts().entrySet().stream()
                .filter(count -> count.getValue() > 0)
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", "));
        return "Compared " + result.rows() + " rows: " + (counts.isEmpty() ? "no differences" : counts) + ".";
    }
}
