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
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs a dump's verify on its schedule. A verify takes no lock, so only its server tells when it has ended. */
record VerifyReconciler(JobPlacement placement, VerifyHistory results, SchedulerClock clock) implements Reconciler {

    @Override
    public void reconcile(JobSpec job) {
        String schedule = job instanceof DumpSpec dump ? dump.schedules().verify() : null;
        List<ServerHandle> allowed = placement.allowedFor(job);
        boolean runsAsCronJob = schedule != null && ServerPool.allSupervise(allowed);
        advanceSchedule(schedule, runsAsCronJob);
        if (placement.hasPendingCall()) {
            return;
        }
        // A verify that was run by hand makes up for one that has failed.
        if (placement.hasFailed() && placement.last().flatMap(this::resultOf).isPresent()) {
            placement.acceptStartRequest(null);
        }
        if (placement.startRequest() != null) {
            // Clusters are left out, because their survey does not show when a verify has ended.
            run(job, allowed.stream().filter(server -> !server.supervises()).toList(), null);
        } else if (runsAsCronJob) {
            run(job, allowed, schedule);
        } else {
            placement.stop();
        }
    }

    private void advanceSchedule(@Nullable String schedule, boolean runsAsCronJob) {
        boolean fired = placement.cronSchedule().advance(schedule, clock.instant());
        if (schedule == null || runsAsCronJob) {
            if (placement.startRequest() != null || placement.hasFailed()) {
                placement.acceptStartRequest(null);
            }
        } else if (fired && placement.startRequest() == null) {
            placement.acceptStartRequest(UUID.randomUUID().toString());
        } else if (fired) {
            placement.logSkippedRun();
        }
    }

    private void run(JobSpec job, List<ServerHandle> allowed, @Nullable String cron) {
        placement.reconcileProcess(
                job.placement().resources(),
                allowed,
                cron,
                process -> placement.isSupervised() ? checkReleaseAlive() : checkStillRunning(process));
        if (placement.canLaunch(cron)) {
            placement.launch(job.placement().resources(), allowed, cron, false);
        }
    }

    private boolean checkReleaseAlive() {
        boolean gone = placement.isGone();
        if (gone) {
            placement.crashed(true);
        } else {
            placement.seenAlive(false);
            placement.explainAbsence(false);
        }
        return !gone;
    }

    private boolean checkStillRunning(Launched process) {
        if (!placement.isGone() && !placement.isUnreachable()) {
            return true;
        }
        String began = Instant.ofEpochMilli(process.since()).truncatedTo(ChronoUnit.SECONDS) + ": ";
        ServerHandle server = placement.server();
        Optional<VerifyHistory.Result> result = resultOf(process);
        placement.retire();
        placement.acceptStartRequest(null);
        if (result.isPresent()) {
            placement.setOutcome(began + describe(result.get()));
        } else if (server == null || !server.isHealthy()) {
            placement.fail(began + "Its server could no longer be reached.");
        } else {
            Consumer<String> outcome = text -> placement.fail(began + text);
            placement.readLog(server, 2, outcome, outcome);
        }
        return false;
    }

    /** The latest result since the process began. */
    private Optional<VerifyHistory.Result> resultOf(Launched process) {
        return results.list().stream()
                .filter(each -> !each.repair() && Instant.parse(each.at()).toEpochMilli() >= process.since())
                .findFirst();
    }

    private static String describe(VerifyHistory.Result result) {
        String counts = result.counts().entrySet().stream()
                .filter(count -> count.getValue() > 0)
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", "));
        return "Compared " + result.rows() + " rows: " + (counts.isEmpty() ? "no differences" : counts) + ".";
    }
}
