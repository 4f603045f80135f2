package io.duckula.scheduler;

import static java.util.Objects.requireNonNull;

import io.duckula.common.fleet.Assignment;
import io.duckula.common.fleet.Assignment.Launched;
import io.duckula.common.spec.JobSpec;
import io.duckula.scheduler.launch.Launch;
import io.duckula.scheduler.launch.Workload;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where one work is put, and the launching of it there; its {@link Reconciler} decides when. There is at most one current
 * process, which is stored before it is launched.
 */
final class JobPlacement {
    private static final Logger LOG = LoggerFactory.getLogger(JobPlacement.class);
    private static final Duration STABLE_AFTER = Duration.ofMinutes(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final int TAIL_LINES = 10;

    private final Workload work;
    private final LeaderTerm term;
    private final ServerPool stations;
    private final StaleProcesses leftovers;
    private final CronSchedule timetable;
    private final PendingServerCall errand = new PendingServerCall();
    private final List<String> avoided = new ArrayList<>();
    private Assignment stored;
    private boolean launchIsChecked;
    private long launchedAtNanos = System.nanoTime();

    private @Nullable Launched current;
    private @Nullable Launched last;
    private @Nullable String order;
    private int crashes;
    private long notBefore;
    private boolean failed;
    private @Nullable String problem;
    private @Nullable String outcome;

    JobPlacement(Workload work, Assignment stored, LeaderTerm term) {
        this.work = work;
        this.term = term;
        this.stations = term.stations();
        this.leftovers = new StaleProcesses(work, stations, stored.retiring());
        this.timetable = new CronSchedule(stored.due());
        this.stored = stored;
        this.current = stored.current();
        this.last = stored.last();
        this.order = stored.order();
        this.crashes = stored.crashes();
        this.notBefore = stored.notBefore();
        this.failed = stored.failed();
        this.problem = stored.problem();
        this.outcome = stored.outcome();
    }

    Optional<Launched> current() {
        return Optional.ofNullable(current);
    }

    /** The current process's; null also if this console cannot reach its place. */
    @Nullable
    ServerHandle station() {
        return current == null ? null : stations.of(current);
    }

    CronSchedule timetable() {
        return timetable;
    }

    /** The start that is being carried out, or null. */
    @Nullable
    String order() {
        return order;
    }

    boolean hasFailed() {
        return failed;
    }

    boolean isIdle() {
        return stored.equals(Assignment.NONE);
    }

    /** Nothing may be decided before a server's answer has come. */
    boolean isCalling() {
        return errand.isUnderWay();
    }

    boolean isSupervised() {
        ServerHandle station = station();
        return station != null && station.supervises();
    }

    /** Whether its server has answered without the current process. */
    boolean isGone() {
        ServerHandle station = station();
        return station != null && station.lacks(work, launchedAtNanos);
    }

    boolean isOutOfReach() {
        ServerHandle station = station();
        return station == null || station.hasFailed(launchedAtNanos);
    }

    /** Whether a launch is due; here and below, {@code cron} is a schedule for a cluster to keep, or null to run now. */
    boolean isVacant(@Nullable String cron) {
        return current == null && (order != null || cron != null) && !isPausing();
    }

    private boolean isPausing() {
        return System.currentTimeMillis() < notBefore;
    }

    void specsChanged() {
        launchIsChecked = false;
    }

    void showProblem(@Nullable String text) {
        problem = text;
    }

    void showOutcome(String text) {
        outcome = text;
    }

    void leaveOut() {
        LOG.warn("The scheduled `duckula {}` is left out, because the one before has not ended.", command());
    }

    void takeUp(@Nullable String newOrder) {
        order = newOrder;
        crashes = 0;
        notBefore = 0;
        failed = false;
        problem = null;
        avoided.clear();
    }

    /** The work should not run now. */
    void rest() {
        retire();
        problem = failed ? problem : null;
    }

    /** The work stays down until its next order. */
    void fail(String reason) {
        failed = true;
        problem = reason;
        retire();
    }

    /** The job's spec has been deleted. */
    void forget() {
        if (!isCalling()) {
            retire();
        }
        takeUp(null);
        timetable.advance(null, Instant.now());
        last = null;
        outcome = null;
    }

    /** Retires the current process unless it lives and may stay where it is, and upgrades a release. Returns what stays. */
    @Nullable
    Launched tend(JobSpec job, List<ServerHandle> allowed, @Nullable String cron, Predicate<Launched> lives) {
        Launched process = current;
        if (cron != null && !isSupervised()) {
            retire();
            return null;
        }
        if (process == null || !lives.test(process)) {
            return null;
        }
        if (!stations.mayStay(process, allowed)) {
            if (stations.choose(allowed, avoided) != null) {
                LOG.info("`duckula {}` leaves the server {}.", command(), process.server());
                retire();
                return null;
            }
            String reason = stations.whyNone(allowed);
            problem = reason == null ? problem : "It stays on the server " + process.server() + " for now. " + reason;
        } else if (process.arrived() && !failed && !isPausing()) {
            problem = null;
        }
        if (isSupervised()) {
            upgradeIfChanged(process, requireNonNull(station()), job, cron);
        }
        return process;
    }

    /** A process that has lasted makes up for the crashes before it. */
    void seenAlive(boolean atLock) {
        Launched process = requireNonNull(current);
        current = atLock ? process.arrive() : process;
        if (System.currentTimeMillis() - process.since() > STABLE_AFTER.toMillis() && notBefore <= process.since()) {
            crashes = 0;
            avoided.clear();
        }
    }

    /** Retires the current process as crashed; {@code gone} is false if it may have only lost its lock. */
    void died(boolean gone) {
        Launched process = requireNonNull(current);
        ServerHandle station = station();
        String event = gone || !process.arrived() ? "ended or never came up" : "lost its lock";
        LOG.warn("`duckula {}` on the server {} has {}.", command(), process.server(), event);
        countCrash(process.server());
        retire();
        if (crashes > 1 || !process.arrived()) {
            String crash = "Its process on the server " + process.server() + " has " + event
                    + (crashes > 1 ? ", " + crashes + " times in a row" : "") + ". The next try is at "
                    + Instant.ofEpochMilli(notBefore).truncatedTo(ChronoUnit.SECONDS) + ".";
            problem = crash;
            if (station != null && gone) {
                readLog(
                        station,
                        TAIL_LINES,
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

    void readLog(ServerHandle station, int lines, Consumer<String> done, Consumer<String> failure) {
        errand.call(station, launcher -> launcher.log(work, lines), done, failure);
    }

    private void upgradeIfChanged(Launched release, ServerHandle station, JobSpec job, @Nullable String cron) {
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

    /** Chooses a server, and starts there. A process that {@code takesLock} has arrived only once it is seen at it. */
    void launch(JobSpec job, List<ServerHandle> allowed, @Nullable String cron, boolean takesLock) {
        ServerHandle station = stations.choose(allowed, avoided);
        if (station == null) {
            problem = stations.whyNone(allowed);
            return;
        }
        if (isCalling() || leftovers.isCalling(station)) {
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
        start(station, launch, clear, station.supervises() || !takesLock ? current.arrive() : current, this::retire);
    }

    private void start(ServerHandle station, Launch launch, boolean clear, Launched result, Runnable undo) {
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

    void retire() {
        if (current != null) {
            leftovers.add(current);
            current = null;
        }
    }

    /** Ends a round: stores what has changed, and only then stops what was retired. */
    void settle() {
        save();
        leftovers.step();
    }

    void save() {
        if (!assignment().equals(stored)) {
            store();
        }
    }

    /** Throws unless this console still leads. */
    void store() {
        Assignment now = assignment();
        term.store(work, now);
        stored = now;
    }

    private Assignment assignment() {
        return new Assignment(
                current, leftovers.list(), last, order, crashes, notBefore, failed, problem, timetable.due(), outcome);
    }

    private String command() {
        return String.join(" ", work.arguments());
    }
}
