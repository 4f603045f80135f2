package io.duckula.scheduler;

import io.duckula.common.fleet.Assignment.Launched;
import io.duckula.common.job.Contender;
import io.duckula.common.job.JobControl;
import io.duckula.common.job.JobControl.Presence;
import io.duckula.common.job.JobControl.Sighting;
import io.duckula.common.job.JobState;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecStore;
import io.duckula.scheduler.launch.Workload;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.zookeeper.Watcher;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a job running while it is started, and starts a dump on its schedule. It stops every process that a scheduler
 * has launched except the current one. The job's lock, not this class, guarantees that only one process sends.
 */
final class JobReconciler implements Reconciler {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(3);

    /** After a ZooKeeper outage, jobs need this long to reconnect and take their locks again. */
    private static final Duration RECONNECT_GRACE = Duration.ofSeconds(5);

    private final Kind kind;
    private final JobPlacement placement;
    private final LeaderTerm term;
    private final JobControl control;
    private final Watcher watcher;
    private final Set<Presence> askedToStop = new HashSet<>();

    /** Launches that are known to be dead, although ZooKeeper may still show them at the lock. */
    private final Set<String> deadLaunches = new HashSet<>();

    private Sighting observed = new Sighting(null, null, List.of());
    private boolean observedIsStale = true;
    private int retriedAtVersion = -1;

    JobReconciler(Workload workload, JobPlacement placement, LeaderTerm term) {
        this.kind = workload.job().kind();
        this.placement = placement;
        this.term = term;
        this.control = new JobControl(
                term.specs().session(), kind.label(), workload.job().id());
        this.watcher = term.watcher(() -> observedIsStale = true);
    }

    @Override
    public JobPlacement placement() {
        return placement;
    }

    @Override
    public void reconcile(JobSpec job) {
        if (observedIsStale) {
            refresh();
        }
        retryIfMended(job);
        String schedule = job instanceof DumpSpec dump ? dump.schedules().dump() : null;
        List<ServerHandle> allowed = placement.allowedFor(job);
        boolean runsAsCronJob = schedule != null && ServerPool.allSupervise(allowed);
        if (placement.cronSchedule().advance(schedule, term.clock().instant()) && !runsAsCronJob) {
            startScheduledRun();
        }
        if (!placement.hasPendingCall()) {
            boolean shouldRun = syncStartRequest();
            if (placement.isSupervised() && observed.ended() == JobState.FAILED && !placement.hasFailed()) {
                placement.failKeepingLog("It failed in the cluster, and its release was removed.");
            } else if (shouldRun) {
                run(job, allowed, null);
            } else if (runsAsCronJob) {
                run(job, allowed, schedule);
            } else {
                placement.stop();
            }
        }
        stopOtherProcesses();
    }

    private void refresh() {
        observedIsStale = true;
        control.watch(watcher);
        observed = control.look();
        observedIsStale = false;
        deadLaunches.retainAll(observed.processes().stream()
                .map(Presence::launch)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet()));
        askedToStop.retainAll(observed.processes());
    }

    /** A job that has failed is tried once more whenever a spec that it uses has changed. */
    private void retryIfMended(JobSpec job) {
        if (observed.ended() != JobState.FAILED) {
            retriedAtVersion = -1;
            return;
        }
        SpecStore specs = term.specs();
        int version = specs.version();
        if (version != retriedAtVersion) {
            retriedAtVersion = version;
            if (control.changedSinceLastReport(specs.withReferences(job.key()).keySet().stream()
                    .map(specs::path)
                    .toList())) {
                control.start();
                refresh();
            }
        }
    }

    private void startScheduledRun() {
        if (observed.processes().isEmpty()
                && (observed.order() == null || observed.ended() != null || placement.hasFailed())) {
            control.start();
            refresh();
        } else {
            placement.logSkippedRun();
        }
    }

    /**
     * Brings the placement up to date with the start request in ZooKeeper, and returns whether the job should run now.
     */
    private boolean syncStartRequest() {
        String requested = observed.order();
        if (requested != null && observed.ended() == JobState.FINISHED) {
            control.fulfil(requested);
            requested = null;
        }

        if (!Objects.equals(requested, placement.startRequest())) {
            if (placement.isSupervised() && (kind == Kind.DUMP || kind == Kind.OFFLINE)) {
                // Kubernetes runs a Job only once for each release, so a new start needs a new release.
                placement.retire();
            }
            placement.acceptStartRequest(requested);
        }

        return requested != null && observed.ended() == null && !placement.hasFailed();
    }

    private void run(JobSpec job, List<ServerHandle> allowed, @Nullable String cron) {
        Launched kept = placement.reconcileProcess(job.placement().resources(), allowed, cron, this::checkAlive);
        if (kept != null && !isAtLock(kept) && !placement.hasPendingCall()) {
            placement.explainAbsence(cron == null);
        }
        if (kept != null
                && !placement.isSupervised()
                && !kept.fingerprint()
                        .equals(Launches.fingerprint(job.placement().resources()))) {
            placement.retire();
        }
        if (placement.canLaunch(cron) && (cron != null || isLockFree())) {
            placement.launch(job.placement().resources(), allowed, cron, true);
        }
    }

    private boolean isAtLock(Launched process) {
        return observed.processes().stream().anyMatch(each -> process.id().equals(each.launch()));
    }

    /** Returns whether the process is running or may still come up. If not, records the crash. */
    private boolean checkAlive(Launched process) {
        boolean gone = placement.isGone();
        boolean atLock = isAtLock(process);
        if (!gone && (atLock || placement.isSupervised())) {
            placement.seenAlive(atLock);
            return true;
        }
        boolean lost = process.arrived()
                ? term.age().compareTo(RECONNECT_GRACE) > 0
                : term.clock().millis() - process.since() > START_TIMEOUT.toMillis() || placement.isUnreachable();
        if (!gone && !lost) {
            return true;
        }
        // The job may have finished or been stopped, and the watch may not have fired yet.
        refresh();
        String request = placement.startRequest();
        if (request != null && (!request.equals(observed.order()) || observed.ended() != null)) {
            return true;
        }
        if (gone) {
            deadLaunches.add(process.id());
            control.evict(process.id());
        }
        placement.crashed(gone);
        return false;
    }

    /**
     * Returns whether no live process is at the job's lock. If a command holds it, reports that as the problem.
     * A task or a consumer does not wait for one, since a command that carries out a request hands it over once the job's own process stands by.
     */
    private boolean isLockFree() {
        boolean streams = kind == Kind.TASK || kind == Kind.CONSUMER;
        Presence other = observed.processes().stream()
                .filter(each -> !deadLaunches.contains(each.launch()) && (each.runsTheJob() || !streams))
                .findFirst()
                .orElse(null);
        if (other != null && !other.runsTheJob()) {
            Contender holder = other.process();
            placement.setProblem("It waits for `duckula %s` (process %s on %s)."
                    .formatted(holder.command(), holder.pid(), holder.host()));
        } else if (other != null && other.launch() == null) {
            placement.setProblem(null);
        }
        return other == null;
    }

    /**
     * Sends the request through ZooKeeper, so it also reaches a process on an unreachable server, such as one that
     * wakes from a long pause and becomes a standby.
     */
    private void stopOtherProcesses() {
        String wanted = placement.current().map(Launched::id).orElse(null);
        List<Presence> others = observed.processes().stream()
                .filter(each -> each.runsTheJob()
                        && each.launch() != null
                        && !each.launch().equals(wanted)
                        && !askedToStop.contains(each))
                .toList();
        if (!others.isEmpty()) {
            // This write fences a former leader, which would otherwise stop the processes of its successor.
            placement.store();
            control.askToStop(others.stream().map(Presence::process).toList());
            askedToStop.addAll(others);
        }
    }
}
