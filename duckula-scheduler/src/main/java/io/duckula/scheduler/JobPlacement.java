package io.duckula.scheduler;

import static java.util.Objects.requireNonNull;

import io.duckula.common.fleet.Assignment;
import io.duckula.common.fleet.Assignment.Launched;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.Resources;
import io.duckula.common.spec.SpecDocument;
import io.duckula.scheduler.PlacementState.Phase;
import io.duckula.scheduler.launch.Launch;
import io.duckula.scheduler.launch.Workload;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Places one workload on a server and launches it there, when its {@link Reconciler} says so. {@link PlacementState} lists
 * the phases and the legal transitions; this class carries out their effects. There is at most one current process, and it
 * is stored before it is launched, so that the next leader finds it.
 *
 * <p>A parameter {@code cron} is a schedule for a cluster to run as a CronJob, or null to run the workload now.
 */
final class JobPlacement {
    /** Stands between a problem and the end of the log that is stored with it. */
    static final String LOG_FOLLOWS = " Its log ends:\n";

    private static final Logger LOG = LoggerFactory.getLogger(JobPlacement.class);
    private static final int TAIL_LINES = 10;
    private static final int KEPT_LINES = 40;
    private static final int LONGEST_EXCERPT = 4000;

    /** What a placement needs from the leader. */
    interface Context {
        SchedulerClock clock();

        ServerPool servers();

        Launch launchOf(Workload workload, Resources resources, @Nullable String cron, String id);

        /** The specs that a cluster copies into a release: the server's own, and the plugins'. */
        List<SpecDocument> copiedInto(ServerHandle server);

        /** Throws if this console is no longer the leader. */
        void store(Workload workload, Assignment assignment);
    }

    private final Workload workload;
    private final Context context;
    private final SchedulerClock clock;
    private final ServerPool servers;
    private final StaleProcesses staleProcesses;
    private final CronSchedule cronSchedule;
    private final StartWatch startWatch;
    private final PendingServerCall pendingCall = new PendingServerCall();

    private PlacementState state;
    private Assignment stored;
    private boolean releaseIsUpToDate;
    private long launchedAtNanos;
    private @Nullable String problem;
    private @Nullable String outcome;

    JobPlacement(Workload workload, Assignment stored, Context context) {
        this.workload = workload;
        this.context = context;
        this.clock = context.clock();
        this.servers = context.servers();
        this.staleProcesses = new StaleProcesses(workload, servers, stored.retiring(), clock);
        this.cronSchedule = new CronSchedule(stored.due());
        this.startWatch = new StartWatch(clock);
        this.state = PlacementState.of(stored);
        this.stored = stored;
        this.launchedAtNanos = clock.nanoTime();
        this.problem = stored.problem();
        this.outcome = stored.outcome();
    }

    Optional<Launched> current() {
        return Optional.ofNullable(state.current());
    }

    Optional<Launched> last() {
        return Optional.ofNullable(state.last());
    }

    /** The server of the current process; null if there is no process, or this console cannot manage its server. */
    @Nullable
    ServerHandle server() {
        return current().map(servers::of).orElse(null);
    }

    /** A job returns to the type of a declared server, but is at home on the console's machine only while it runs there. */
    List<ServerHandle> allowedFor(JobSpec job) {
        ServerHandle last = last().map(servers::of).orElse(null);
        boolean left = state.current() == null && last != null && last.spec().equals(Launchers.CONSOLE_MACHINE);
        return servers.allowedFor(job, left ? null : last);
    }

    CronSchedule cronSchedule() {
        return cronSchedule;
    }

    @Nullable
    String startRequest() {
        return state.startRequest();
    }

    boolean hasFailed() {
        return state.failed();
    }

    boolean isIdle() {
        return stored.equals(Assignment.NONE);
    }

    /** While a call to a server is in flight, the reconciler must neither launch nor retire a process. */
    boolean hasPendingCall() {
        return pendingCall.isPending();
    }

    boolean isSupervised() {
        ServerHandle server = server();
        return server != null && server.supervises();
    }

    /** Whether a survey since the launch has not found the current process on its server. */
    boolean isGone() {
        ServerHandle server = server();
        return server != null && server.lacks(workload, launchedAtNanos);
    }

    boolean isUnreachable() {
        ServerHandle server = server();
        return server == null || server.hasFailed(launchedAtNanos);
    }

    boolean canLaunch(@Nullable String cron) {
        return state.current() == null && (state.startRequest() != null || cron != null) && !isBackingOff();
    }

    private boolean isBackingOff() {
        return state.backoff().isActive(clock.millis());
    }

    void specsChanged() {
        releaseIsUpToDate = false;
    }

    void setProblem(@Nullable String text) {
        problem = text;
    }

    void setOutcome(String text) {
        outcome = text;
    }

    void logSkippedRun() {
        LOG.warn("The scheduled `duckula {}` is left out, because the one before has not ended.", command());
    }

    void acceptStartRequest(@Nullable String id) {
        startWatch.reset();
        transitionTo(state.request(id));
        problem = null;
    }

    /** Retires the process of a workload that should not run now. The reason for a failure stays visible. */
    void stop() {
        retire();
        problem = state.failed() ? problem : null;
    }

    /** Keeps the workload down until its next start request. */
    void fail(String reason) {
        transitionTo(state.fail());
        problem = reason;
    }

    /** Clears the state of a job whose spec has been deleted. */
    void forget() {
        if (!hasPendingCall()) {
            retire();
        }
        transitionTo(state.request(null).withoutLast());
        cronSchedule.advance(null, clock.instant());
        problem = null;
        outcome = null;
    }

    /**
     * Retires the current process if it must move, and upgrades a release that is out of date.
     *
     * @param checkAlive returns false after it has retired a process that has ended
     * @return the process that is kept, or null
     */
    @Nullable
    Launched reconcileProcess(
            Resources resources, List<ServerHandle> allowed, @Nullable String cron, Predicate<Launched> checkAlive) {
        Launched process = state.current();
        if (cron != null && !isSupervised()) {
            retire();
            return null;
        }
        if (process == null || !checkAlive.test(process)) {
            return null;
        }
        if (!servers.isStillAllowed(process, allowed)) {
            if (servers.choose(allowed, resources, state.backoff().servers()) != null) {
                LOG.info("`duckula {}` leaves the server {}.", command(), process.server());
                retire();
                return null;
            }
            String reason = servers.whyUnschedulable(allowed, resources);
            problem = reason == null ? problem : "It stays on the server " + process.server() + " for now. " + reason;
        } else if (process.arrived() && !state.failed() && !isBackingOff()) {
            problem = null;
        }
        if (isSupervised()) {
            upgradeIfChanged(process, requireNonNull(server()), resources, cron);
        }
        return process;
    }

    void seenAlive(boolean atLock) {
        transitionTo(state.seenAlive(atLock, clock.millis()));
        if (atLock) {
            startWatch.reset();
        }
    }

    /** Looks for the reason why the current process is not at work. It is not {@code due} between the runs of a CronJob. */
    void explainAbsence(boolean due) {
        ServerHandle server = server();
        if (server != null
                && startWatch.away(server.id(), server.obstacle(workload, launchedAtNanos), due)
                && server.isHealthy()) {
            readLog(server, TAIL_LINES, startWatch::logRead, failure -> {});
        }
    }

    /** As {@link #fail}, once the end of the log is saved. A cluster deletes that with the release. */
    void failKeepingLog(String reason) {
        readLog(
                requireNonNull(server()),
                KEPT_LINES,
                log -> fail(log.isEmpty() ? reason : reason + LOG_FOLLOWS + log),
                failure -> fail(reason));
    }

    /** Retires the current process as crashed; {@code gone} is false if it may have only lost its lock. */
    void crashed(boolean gone) {
        String serverId = current().orElseThrow().server();
        ServerHandle server = server();
        boolean cameUp = state.phase() == Phase.RUNNING;
        String event = gone || !cameUp ? "ended or never came up" : "lost its lock";
        LOG.warn("`duckula {}` on the server {} has {}.", command(), serverId, event);
        transitionTo(state.crash(clock.millis()));
        CrashBackoff backoff = state.backoff();
        if (backoff.crashes() > 1 || !cameUp) {
            String crash = "Its process on the server " + serverId + " has " + event
                    + (backoff.crashes() > 1 ? ", " + backoff.crashes() + " times in a row" : "")
                    + ". The next try is at "
                    + Instant.ofEpochMilli(backoff.notBefore()).truncatedTo(ChronoUnit.SECONDS) + ".";
            problem = crash;
            if (server != null && (gone || (!cameUp && server.isHealthy()))) {
                readLog(server, TAIL_LINES, log -> problem = crash + LOG_FOLLOWS + log, failure -> {});
            }
        }
    }

    /** Reads as much of the log's end as a status shows. */
    void readLog(ServerHandle server, int lines, Consumer<String> done, Consumer<String> failure) {
        pendingCall.call(server, launcher -> excerpt(launcher.log(workload, lines)), done, failure);
    }

    private static String excerpt(String log) {
        return log.substring(Math.max(0, log.length() - LONGEST_EXCERPT)).strip();
    }

    private void upgradeIfChanged(Launched release, ServerHandle server, Resources resources, @Nullable String cron) {
        if (releaseIsUpToDate || !server.isHealthy() || isBackingOff()) {
            return;
        }
        Launch launch = context.launchOf(workload, resources, cron, release.id());
        String fingerprint = Launches.fingerprint(launch, context.copiedInto(server));
        releaseIsUpToDate = fingerprint.equals(release.fingerprint());
        if (!releaseIsUpToDate) {
            LOG.info("Upgrading `duckula {}` on the server {}.", command(), server.id());
            Launched upgraded = new Launched(release.id(), server.id(), null, fingerprint, 0, true);
            start(server, launch, false, upgraded, () -> transitionTo(state.upgradeFailed(clock.millis())));
        }
    }

    /** Chooses a server and launches there. A process that {@code takesLock} is running only once it is seen at it. */
    void launch(Resources resources, List<ServerHandle> allowed, @Nullable String cron, boolean takesLock) {
        ServerHandle server = servers.choose(allowed, resources, state.backoff().servers());
        if (server == null) {
            problem = servers.whyUnschedulable(allowed, resources);
            return;
        }
        if (hasPendingCall() || staleProcesses.hasPendingCall(server)) {
            return;
        }
        String id = UUID.randomUUID().toString();
        Launch launch = context.launchOf(workload, resources, cron, id);
        String fingerprint = server.supervises()
                ? Launches.fingerprint(launch, context.copiedInto(server))
                : Launches.fingerprint(resources);
        // An earlier process on that server holds no lock, so it is frozen or about to exit, and may be killed.
        boolean killFirst = staleProcesses.removeOn(server) || (server.has(workload) && !server.supervises());
        Launched process = new Launched(id, server.id(), server.machine(), fingerprint, clock.millis(), false);
        transitionTo(state.launch(process));
        problem = state.backoff().crashes() > 0 || state.failed() ? problem : null;
        servers.addLoad(server);
        save();
        LOG.info("Starting `duckula {}` on the server {}.", command(), server.id());
        Launched result = server.supervises() || !takesLock ? process.arrive() : process;
        start(server, launch, killFirst, result, () -> transitionTo(state.crash(clock.millis())));
    }

    private void start(ServerHandle server, Launch launch, boolean killFirst, Launched result, Runnable onFailure) {
        pendingCall.call(
                server,
                launcher -> {
                    if (killFirst) {
                        launcher.kill(workload);
                    }
                    launcher.start(launch);
                    return true;
                },
                done -> {
                    startWatch.reset();
                    launchedAtNanos = clock.nanoTime();
                    transitionTo(state.launched(result.at(clock.millis())));
                },
                failure -> {
                    problem = "It cannot be started on the server " + server.id() + ". " + failure;
                    LOG.warn("`duckula {}` cannot be started on the server {}. {}", command(), server.id(), failure);
                    onFailure.run();
                });
    }

    /** Gives up the current process, if there is one. {@link #commit} then stops it. */
    void retire() {
        if (state.current() != null) {
            transitionTo(state.retire());
        }
    }

    /** Every change of state goes through here, so a process that stops being the current one is never lost. */
    private void transitionTo(PlacementState next) {
        if (next.phase() != state.phase()) {
            LOG.debug("`duckula {}` goes from {} to {}.", command(), state.phase(), next.phase());
        }
        if (next.current() == null) {
            current().ifPresent(staleProcesses::add);
            startWatch.reset();
        }
        state = next;
    }

    /** Stores what has changed, and only then stops retired processes, so that a former leader stops none. */
    void commit() {
        save();
        staleProcesses.stopDue();
    }

    void save() {
        if (!assignment().equals(stored)) {
            store();
        }
    }

    /** Throws if this console is no longer the leader. */
    void store() {
        Assignment now = assignment();
        context.store(workload, now);
        stored = now;
    }

    private Assignment assignment() {
        return new Assignment(
                state.current(),
                staleProcesses.list(),
                state.last(),
                state.startRequest(),
                state.backoff().crashes(),
                state.backoff().notBefore(),
                state.failed(),
                startWatch.reason() != null ? startWatch.reason() : problem,
                cronSchedule.due(),
                outcome);
    }

    private String command() {
        return String.join(" ", workload.arguments());
    }
}
