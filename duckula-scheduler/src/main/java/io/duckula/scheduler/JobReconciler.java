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
import io.duckula.scheduler.launch.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.zookeeper.Watcher;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a job running while it is started, and starts a dump on its schedule. Any process that a scheduler launched, other
 * than the current one, is stopped. The job's lock, not this class, keeps two from sending.
 */
final class JobReconciler implements Reconciler {
    private static final Duration LONGEST_START = Duration.ofMinutes(3);

    /** After an outage of ZooKeeper, jobs need a moment to come back for their locks. */
    private static final Duration SETTLING = Duration.ofSeconds(5);

    private final Kind kind;
    private final JobPlacement posting;
    private final LeaderTerm term;
    private final JobControl control;
    private final Watcher watcher;
    private final Set<Presence> dismissed = new HashSet<>();

    /** Launches that are known to be dead, although ZooKeeper may still show them at the lock. */
    private final Set<String> dead = new HashSet<>();

    private Sighting sighting = new Sighting(null, null, List.of());
    private boolean sightingIsStale = true;

    JobReconciler(Workload work, JobPlacement posting, LeaderTerm term) {
        this.kind = work.job().kind();
        this.posting = posting;
        this.term = term;
        this.control =
                new JobControl(term.specs().session(), kind.label(), work.job().id());
        this.watcher = term.watcher(() -> sightingIsStale = true);
    }

    @Override
    public JobPlacement posting() {
        return posting;
    }

    @Override
    public void keep(JobSpec job) {
        if (sightingIsStale) {
            look();
        }
        String schedule = job instanceof DumpSpec dump ? dump.schedules().dump() : null;
        List<ServerHandle> allowed = term.stations().allowedFor(job);
        boolean clusterKeepsTime = schedule != null && ServerPool.allSupervise(allowed);
        if (posting.timetable().advance(schedule, Instant.now()) && !clusterKeepsTime) {
            fire();
        }
        if (!posting.isCalling()) {
            if (followOrder()) {
                run(job, allowed, null);
            } else if (clusterKeepsTime) {
                run(job, allowed, schedule);
            } else {
                posting.rest();
            }
        }
        dismissOthers();
    }

    private void look() {
        sightingIsStale = true;
        control.watch(watcher);
        sighting = control.look();
        sightingIsStale = false;
        dead.retainAll(sighting.processes().stream()
                .map(Presence::launch)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet()));
        dismissed.retainAll(sighting.processes());
    }

    private void fire() {
        if (sighting.processes().isEmpty()
                && (sighting.order() == null || sighting.ended() != null || posting.hasFailed())) {
            control.start();
            look();
        } else {
            posting.leaveOut();
        }
    }

    /** Whether the job should run now. */
    private boolean followOrder() {
        String given = sighting.order();
        if (given != null && sighting.ended() == JobState.FINISHED) {
            control.fulfil(given);
            given = null;
        }
        boolean supervised = posting.isSupervised();
        if (!Objects.equals(given, posting.order())) {
            if (supervised && (kind == Kind.DUMP || kind == Kind.OFFLINE)) {
                // A cluster runs a job that has an end only once for each release.
                posting.retire();
            }
            posting.takeUp(given);
        }
        if (supervised && sighting.ended() == JobState.FAILED && !posting.hasFailed()) {
            posting.fail("It failed in the cluster, and its release was removed. Cure the cause, and start it again.");
        }
        return given != null && sighting.ended() == null && !posting.hasFailed();
    }

    private void run(JobSpec job, List<ServerHandle> allowed, @Nullable String cron) {
        Launched stays = posting.tend(job, allowed, cron, this::lives);
        if (stays != null
                && !posting.isSupervised()
                && !stays.fingerprint()
                        .equals(Launches.fingerprint(job.placement().resources()))) {
            posting.retire();
        }
        if (posting.isVacant(cron) && (cron != null || isLockFree())) {
            posting.launch(job, allowed, cron, true);
        }
    }

    /** Whether the process is still there, or may yet come. */
    private boolean lives(Launched process) {
        boolean gone = posting.isGone();
        boolean atLock =
                sighting.processes().stream().anyMatch(each -> process.id().equals(each.launch()));
        if (!gone && (atLock || posting.isSupervised())) {
            posting.seenAlive(atLock);
            return true;
        }
        boolean lost = process.arrived()
                ? term.age().compareTo(SETTLING) > 0
                : System.currentTimeMillis() - process.since() > LONGEST_START.toMillis() || posting.isOutOfReach();
        if (!gone && !lost) {
            return true;
        }
        // The news of a proper end may be on its way.
        look();
        String order = posting.order();
        if (order != null && (!order.equals(sighting.order()) || sighting.ended() != null)) {
            return true;
        }
        if (gone) {
            dead.add(process.id());
        }
        posting.died(gone);
        return false;
    }

    /** If it is not, this shows what the job waits for. */
    private boolean isLockFree() {
        Presence other = sighting.processes().stream()
                .filter(each -> !dead.contains(each.launch()))
                .findFirst()
                .orElse(null);
        if (other != null && !other.runsTheJob()) {
            Contender holder = other.process();
            posting.showProblem("It waits for `duckula %s` (process %s on %s)."
                    .formatted(holder.command(), holder.pid(), holder.host()));
        } else if (other != null && other.launch() == null) {
            posting.showProblem(null);
        }
        return other == null;
    }

    /** Reaches also those whose server cannot be reached, such as one that wakes from a long pause and stands by. */
    private void dismissOthers() {
        String wanted = posting.current().map(Launched::id).orElse(null);
        List<Presence> others = sighting.processes().stream()
                .filter(each -> each.runsTheJob()
                        && each.launch() != null
                        && !each.launch().equals(wanted)
                        && !dismissed.contains(each))
                .toList();
        if (!others.isEmpty()) {
            // Fails if another console leads by now, whose processes these could be.
            posting.store();
            control.askToStop(others.stream().map(Presence::process).toList());
            dismissed.addAll(others);
        }
    }
}
