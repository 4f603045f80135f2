package io.duckula.ops.schedule;

import io.duckula.common.fleet.Assignment;
import io.duckula.common.fleet.Assignment.Launched;
import io.duckula.common.job.Contender;
import io.duckula.common.job.JobControl;
import io.duckula.common.job.JobControl.Presence;
import io.duckula.common.job.JobControl.Sighting;
import io.duckula.common.job.JobState;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.text.Cron;
import io.duckula.ops.launch.Launch;
import io.duckula.ops.launch.Work;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.zookeeper.Watcher;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one job, or one scheduled verify, as it should be. There is at most one current process, which is stored before it
 * is launched; any other that a scheduler launched is stopped. The job's lock, not this class, keeps two from sending.
 *
 * <p>Only the scheduler's thread uses it, and it never waits for a server.
 */
final class Keeper {
    private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);
    private static final Sighting NOTHING = new Sighting(null, null, List.of());
    private static final Duration LONGEST_START = Duration.ofMinutes(3);
    private static final Duration STABLE_AFTER = Duration.ofMinutes(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    /** After an outage of ZooKeeper, jobs need a moment to come back for their locks. */
    private static final Duration SETTLING = Duration.ofSeconds(5);

    private static final int TAIL_LINES = 10;

    private final Work work;
    private final Term term;
    private final Stations stations;
    private final JobControl control;
    private final Watcher watcher;
    private final Leftovers leftovers;
    private final Errand errand = new Errand();
    private final List<String> avoided = new ArrayList<>();
    private final Set<Presence> dismissed = new HashSet<>();

    /** Launches that are known to be dead, although ZooKeeper may still show them at the lock. */
    private final Set<String> dead = new HashSet<>();

    private Assignment stored;
    private Sighting sighting = NOTHING;
    private boolean sightingIsStale = true;
    private boolean launchIsChecked;
    private long launchedAtNanos = System.nanoTime();

    private @Nullable Launched current;
    private @Nullable Launched last;
    private @Nullable String order;
    private int crashes;
    private long notBefore;
    private boolean failed;
    private @Nullable String problem;
    private Assignment.@Nullable Due due;
    private @Nullable String outcome;

    Keeper(Work work, Assignment stored, Term term) {
        this.work = work;
        this.term = term;
        this.stations = term.stations();
        this.control = new JobControl(
                term.specs().session(), work.job().kind().label(), work.job().id());
        this.leftovers = new Leftovers(work, stations, stored.retiring());
        this.stored = stored;
        this.current = stored.current();
        this.last = stored.last();
        this.order = stored.order();
        this.crashes = stored.crashes();
        this.notBefore = stored.notBefore();
        this.failed = stored.failed();
        this.problem = stored.problem();
        this.due = stored.due();
        this.outcome = stored.outcome();
        this.watcher = term.watcher(() -> sightingIsStale = true);
    }

    Optional<String> server() {
        return Optional.ofNullable(current).map(Launched::server);
    }

    boolean isIdle() {
        return stored.equals(Assignment.NONE);
    }

    void specsChanged() {
        launchIsChecked = false;
    }

    /** Shows why nothing can be done. */
    void giveUp(String reason) {
        problem = reason;
        save();
    }

    /** {@code job} is null once its spec is deleted. */
    void step(@Nullable JobSpec job) {
        if (job == null) {
            forget();
        } else {
            look();
            keep(job);
            dismissOthers();
        }
        save();
        leftovers.step();
    }

    private void forget() {
        if (!errand.isUnderWay()) {
            retire();
        }
        takeUp(null);
        last = null;
        due = null;
        outcome = null;
    }

    private boolean isVerify() {
        return work.action() == Work.Action.VERIFY;
    }

    private void look() {
        if (sightingIsStale && !isVerify()) {
            control.watch(watcher);
            sighting = control.look();
            sightingIsStale = false;
            Set<String> present = sighting.processes().stream()
                    .map(Presence::launch)
                    .filter(Objects::nonNull)
                    .collect(Collectors.toSet());
            dead.retainAll(present);
            dismissed.retainAll(sighting.processes());
        }
    }

    private void keep(JobSpec job) {
        String schedule = scheduleOf(job);
        List<Station> allowed = stations.allowedFor(job);
        boolean clusterKeepsTime =
                schedule != null && !allowed.isEmpty() && allowed.stream().allMatch(Station::supervises);
        followClock(schedule, clusterKeepsTime);
        if (errand.isUnderWay()) {
            return;
        }
        boolean runsNow = isVerify() ? order != null : followOrder();
        if (!runsNow && !clusterKeepsTime) {
            retire();
            problem = failed ? problem : null;
            return;
        }
        if (isVerify() && runsNow) {
            // A cluster would not tell when it has ended.
            allowed = allowed.stream().filter(station -> !station.supervises()).toList();
        }
        String cron = runsNow ? null : schedule;
        if (current != null) {
            tend(current, job, allowed, cron);
        }
        if (current == null && (order != null || cron != null) && !isPausing()) {
            launch(job, allowed, cron);
        }
    }

    private @Nullable String scheduleOf(JobSpec job) {
        return job instanceof DumpSpec dump
                ? (isVerify() ? dump.schedules().verify() : dump.schedules().dump())
                : null;
    }

    private void followClock(@Nullable String schedule, boolean clusterKeepsTime) {
        Instant now = Instant.now();
        if (schedule == null) {
            due = null;
        } else if (due == null || !due.schedule().equals(schedule) || due.at() <= now.toEpochMilli()) {
            if (due != null && due.schedule().equals(schedule) && !clusterKeepsTime) {
                fire();
            }
            due = new Assignment.Due(schedule, Cron.next(schedule, now).toEpochMilli());
        }
        if (isVerify() && order != null && (schedule == null || clusterKeepsTime)) {
            takeUp(null);
        }
    }

    private void fire() {
        if (isVerify() && order == null) {
            takeUp(UUID.randomUUID().toString());
        } else if (!isVerify()
                && sighting.processes().isEmpty()
                && (sighting.order() == null || sighting.ended() != null || failed)) {
            control.start();
            sightingIsStale = true;
            look();
        } else {
            LOG.warn("The scheduled `duckula {}` is left out, because the one before has not ended.", command());
        }
    }

    /** Whether the job should run now. */
    private boolean followOrder() {
        String given = sighting.order();
        if (given != null && sighting.ended() == JobState.FINISHED) {
            control.fulfil(given);
            given = null;
        }
        Station station = current == null ? null : stations.of(current);
        boolean supervised = station != null && station.supervises();
        if (!Objects.equals(given, order)) {
            if (supervised && (work.job().kind() == Kind.DUMP || work.job().kind() == Kind.OFFLINE)) {
                // A cluster runs a job that has an end only once for each release.
                retire();
            }
            takeUp(given);
        }
        if (supervised && sighting.ended() == JobState.FAILED && !failed) {
            failed = true;
            problem = "It failed in the cluster, and its release was removed. Cure the cause, and start it again.";
            retire();
        }
        return order != null && sighting.ended() == null && !failed;
    }

    private void takeUp(@Nullable String newOrder) {
        order = newOrder;
        crashes = 0;
        notBefore = 0;
        failed = false;
        problem = null;
        avoided.clear();
    }

    private void tend(Launched process, JobSpec job, List<Station> allowed, @Nullable String cron) {
        Station station = stations.of(process);
        boolean supervised = station != null && station.supervises();
        if (!supervised && cron != null) {
            retire();
            return;
        }
        if (!((isVerify() && !supervised) ? verifies(process, station) : lives(process, station, supervised))) {
            return;
        }
        if (!stations.mayStay(process, allowed)) {
            if (stations.choose(allowed, avoided) != null) {
                LOG.info("`duckula {}` leaves the server {}.", command(), process.server());
                retire();
                return;
            }
            String reason = stations.whyNone(allowed);
            problem = reason == null ? problem : "It stays on the server " + process.server() + " for now. " + reason;
        } else if (process.arrived() && !failed && !isPausing()) {
            problem = null;
        }
        refresh(process, station, job, cron);
    }

    private boolean isPausing() {
        return System.currentTimeMillis() < notBefore;
    }

    private void refresh(Launched process, @Nullable Station station, JobSpec job, @Nullable String cron) {
        if (station != null && station.supervises()) {
            upgradeIfChanged(process, station, job, cron);
        } else if (!isVerify()
                && !process.fingerprint()
                        .equals(Launches.fingerprint(job.placement().resources()))) {
            retire();
        }
    }

    /** Whether the process is still there, or may yet come. */
    private boolean lives(Launched process, @Nullable Station station, boolean supervised) {
        boolean gone = station != null && station.lacks(work, launchedAtNanos);
        boolean atLock =
                sighting.processes().stream().anyMatch(each -> process.id().equals(each.launch()));
        long age = System.currentTimeMillis() - process.since();
        if (!gone && (atLock || supervised)) {
            current = atLock ? process.arrive() : process;
            if (age > STABLE_AFTER.toMillis() && notBefore <= process.since()) {
                crashes = 0;
                avoided.clear();
            }
            return true;
        }
        boolean lost = process.arrived()
                ? term.age().compareTo(SETTLING) > 0
                : age > LONGEST_START.toMillis() || station == null || station.hasFailed(launchedAtNanos);
        if (!gone && !lost) {
            return true;
        }
        // The news of a proper end may be on its way.
        sightingIsStale = true;
        look();
        if (order == null || (order.equals(sighting.order()) && sighting.ended() == null)) {
            died(process, station, gone);
            return false;
        }
        return true;
    }

    private void died(Launched process, @Nullable Station station, boolean gone) {
        String event = gone || !process.arrived() ? "ended or never came up" : "lost its lock";
        LOG.warn("`duckula {}` on the server {} has {}.", command(), process.server(), event);
        if (gone) {
            dead.add(process.id());
        }
        countCrash(process.server());
        retire();
        if (crashes > 1 || !process.arrived()) {
            String crash = "Its process on the server " + process.server() + " has " + event
                    + (crashes > 1 ? ", " + crashes + " times in a row" : "") + ". The next try is at "
                    + Instant.ofEpochMilli(notBefore).truncatedTo(ChronoUnit.SECONDS) + ".";
            problem = crash;
            if (station != null && gone) {
                errand.call(
                        station,
                        launcher -> launcher.log(work, TAIL_LINES),
                        log -> problem = crash + " Its log ends:\n" + LogExcerpts.end(log),
                        failure -> {});
            }
        }
    }

    /** The first crash costs no pause, and each later one twice that of the one before. */
    private void countCrash(String server) {
        crashes++;
        long pause = crashes == 1 ? 0 : Math.min(LONGEST_PAUSE.toMillis(), 1000L << Math.min(crashes - 2, Short.SIZE));
        notBefore = System.currentTimeMillis() + pause;
        avoided.remove(server);
        avoided.add(server);
    }

    /** Whether a verify, which takes no lock, is still at work. */
    private boolean verifies(Launched process, @Nullable Station station) {
        if (station != null && !station.lacks(work, launchedAtNanos) && !station.hasFailed(launchedAtNanos)) {
            return true;
        }
        String began = Instant.ofEpochMilli(process.since()).truncatedTo(ChronoUnit.SECONDS) + ": ";
        retire();
        takeUp(null);
        if (station == null || !station.isHealthy()) {
            outcome = began + "Its server could no longer be reached.";
        } else {
            errand.call(
                    station,
                    launcher -> launcher.log(work, 2),
                    log -> outcome = began + LogExcerpts.verdict(log),
                    failure -> outcome = began + failure);
        }
        return false;
    }

    private void upgradeIfChanged(Launched release, Station station, JobSpec job, @Nullable String cron) {
        if (launchIsChecked || !station.isHealthy() || isPausing()) {
            return;
        }
        Launch launch = Launches.of(work, job, cron, release.id(), term.specs());
        String fingerprint = Launches.fingerprint(launch, term.copiedInto(station));
        launchIsChecked = fingerprint.equals(release.fingerprint());
        if (!launchIsChecked) {
            LOG.info("Upgrading `duckula {}` on the server {}.", command(), station.id());
            start(
                    station,
                    launch,
                    false,
                    new Launched(release.id(), station.id(), null, fingerprint, 0, true),
                    () -> {});
        }
    }

    private void launch(JobSpec job, List<Station> allowed, @Nullable String cron) {
        Optional<Presence> other = sighting.processes().stream()
                .filter(each -> !dead.contains(each.launch()))
                .findFirst();
        if (other.isPresent() && cron == null) {
            if (!other.get().runsTheJob()) {
                Contender holder = other.get().process();
                problem = "It waits for `duckula %s` (process %s on %s)."
                        .formatted(holder.command(), holder.pid(), holder.host());
            } else if (other.get().launch() == null) {
                problem = null;
            }
            return;
        }
        Station station = stations.choose(allowed, avoided);
        if (station == null) {
            problem = stations.whyNone(allowed);
            return;
        }
        if (errand.isUnderWay() || leftovers.isCalling(station)) {
            return;
        }
        String id = UUID.randomUUID().toString();
        Launch launch = Launches.of(work, job, cron, id, term.specs());
        String fingerprint = station.supervises()
                ? Launches.fingerprint(launch, term.copiedInto(station))
                : Launches.fingerprint(launch.resources());
        // What is left there holds no lock, so it is frozen or has all but ended.
        boolean clear = leftovers.handOver(station) || (station.has(work) && !station.supervises());
        current = new Launched(id, station.id(), station.machine(), fingerprint, System.currentTimeMillis(), false);
        last = current;
        problem = crashes > 0 || failed ? problem : null;
        stations.addLoad(station);
        save();
        LOG.info("Starting `duckula {}` on the server {}.", command(), station.id());
        start(station, launch, clear, station.supervises() || isVerify() ? current.arrive() : current, this::retire);
    }

    private void start(Station station, Launch launch, boolean clear, Launched result, Runnable undo) {
        errand.call(
                station,
                launcher -> {
                    if (clear) {
                        launcher.kill(work);
                    }
                    launcher.start(launch);
                    return true;
                },
                done -> {
                    launchedAtNanos = System.nanoTime();
                    current = result.at(System.currentTimeMillis());
                },
                failure -> {
                    problem = "It cannot be started on the server " + station.id() + ". " + failure;
                    LOG.warn("`duckula {}` cannot be started on the server {}. {}", command(), station.id(), failure);
                    countCrash(station.id());
                    undo.run();
                });
    }

    private void retire() {
        if (current != null) {
            leftovers.add(current);
            current = null;
        }
    }

    /** Reaches also those whose server cannot be reached, such as one that wakes from a long pause and stands by. */
    private void dismissOthers() {
        String wanted = current == null ? null : current.id();
        List<Presence> others = sighting.processes().stream()
                .filter(each -> each.runsTheJob()
                        && each.launch() != null
                        && !each.launch().equals(wanted)
                        && !dismissed.contains(each))
                .toList();
        if (!others.isEmpty()) {
            // Fails if another console leads by now, whose processes these could be.
            store(assignment());
            control.askToStop(others.stream().map(Presence::process).toList());
            dismissed.addAll(others);
        }
    }

    private Assignment assignment() {
        return new Assignment(
                current, leftovers.list(), last, order, crashes, notBefore, failed, problem, due, outcome);
    }

    private void save() {
        Assignment now = assignment();
        if (!now.equals(stored)) {
            store(now);
        }
    }

    private void store(Assignment assignment) {
        term.store(work, assignment);
        stored = assignment;
    }

    private String command() {
        return String.join(" ", work.arguments());
    }
}
