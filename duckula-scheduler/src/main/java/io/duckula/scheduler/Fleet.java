package io.duckula.scheduler;

import io.duckula.common.Backoff;
import io.duckula.common.Installation;
import io.duckula.common.JobCodes;
import io.duckula.common.fleet.Assignment;
import io.duckula.common.fleet.Assignments;
import io.duckula.common.job.Contender;
import io.duckula.common.job.JobControl;
import io.duckula.common.job.JobState;
import io.duckula.common.job.JobStatus;
import io.duckula.common.job.StoredJob;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.Resources;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.spec.SshAccess;
import io.duckula.common.text.UserInput;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.RetriableException;
import io.duckula.scheduler.ServerStatus.Health;
import io.duckula.scheduler.launch.LaunchCodes;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Workload;
import io.duckula.scheduler.launch.local.LocalCommand;
import io.duckula.scheduler.launch.local.LocalLauncher;
import io.duckula.scheduler.launch.local.LogFile;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The operator's commands for jobs and servers. They work from any process and hold nothing open: the desired state is
 * written to ZooKeeper, where the leading {@link Scheduler} reads it. Thread-safe. Each method that is given a job or a
 * server throws {@link InvalidInputException} if it does not exist.
 */
public final class Fleet {
    /** The most lines of a log that can be asked for. */
    public static final int MAX_LOG_LINES = 10_000;

    private static final String NO_CONSOLE =
            "No console is running, so nothing starts or revives it. Run `duckula console`.";

    private final SpecStore specs;
    private final ZooKeeperSession session;
    private final Installation installation;
    private final Assignments assignments;
    private final ServerNodes serverNodes;

    public Fleet(SpecStore specs, Installation installation) {
        this.specs = specs;
        this.session = specs.session();
        this.installation = installation;
        this.assignments = new Assignments(session);
        this.serverNodes = new ServerNodes(session);
    }

    /**
     * Marks the job as started, and returns at once. A job that has failed or is in back-off is retried without delay.
     */
    public void start(SpecKey job) {
        JobControl control = existing(job);
        JobControl.Sighting now = control.look();
        if (now.order() == null || now.ended() != null || now.processes().isEmpty()) {
            control.start();
        }
    }

    /**
     * Has the job's process stop cleanly and the scheduler launch a new one, from the release that its server now has. It returns at once.
     * The job stays started throughout.
     */
    public void restart(SpecKey job) {
        JobControl control = existing(job);
        List<JobControl.Presence> running = control.processes().stream()
                .filter(JobControl.Presence::runsTheJob)
                .toList();
        if (!control.isStarted() || running.stream().anyMatch(process -> process.launch() == null)) {
            throw new InvalidInputException(
                    job + " is not run by the scheduler, so nothing would start it again.",
                    "Use `duckula stop` and `duckula start`, or restart its process yourself.");
        }
        if (!isScheduling()) {
            throw new InvalidInputException(job + " would only stop.", NO_CONSOLE);
        }
        control.start();
        control.askToStop(running.stream().map(JobControl.Presence::process).toList());
    }

    /** As {@link #restart}, and waits until the new process works. It throws if that fails, or takes longer than the limit. */
    public void restartAndWait(SpecKey job, Duration limit) {
        String lock = session.layout().lock(job.kind().label(), job.id());
        List<String> before = session.children(lock);
        restart(job);
        StoredJob stored = new StoredJob(session, job.kind().label(), job.id());
        Set<JobState> settled = Set.of(JobState.RUNNING, JobState.FINISHED, JobState.FAILED);
        boolean inTime = new Backoff(Duration.ofMillis(100), Duration.ofMillis(500))
                .await(
                        () -> Collections.disjoint(before, session.children(lock))
                                && settled.contains(stored.status().state()),
                        limit);
        JobStatus now = plan(job).explain(stored.status());
        if (!inTime || now.state() == JobState.FAILED) {
            throw new FatalException(
                    JobCodes.NOT_RUNNING,
                    job + " is not running after its restart. "
                            + Objects.toString(
                                    now.describeError(), "It is " + now.state().label() + "."),
                    "See `duckula status`. No further job was restarted.");
        }
    }

    /** The tasks and consumers that run now under the scheduler. */
    public List<SpecKey> restartable() {
        return plans().entrySet().stream()
                .filter(job -> job.getValue().started() && job.getValue().server() != null)
                .map(Map.Entry::getKey)
                .filter(job -> (job.kind() == Kind.TASK || job.kind() == Kind.CONSUMER)
                        && anyProcess(job).isPresent())
                .toList();
    }

    /** Asks every process of the job to stop cleanly, including one that was run by hand, and returns at once. */
    public void stop(SpecKey job) {
        existing(job).stop();
    }

    /**
     * Waits until no process runs the job or stands by.
     *
     * @throws RetriableException if one still does after the limit
     */
    public void awaitStopped(SpecKey job, Duration limit) {
        if (!new Backoff(Duration.ofMillis(50), Duration.ofMillis(250))
                .await(() -> anyProcess(job).isEmpty(), limit)) {
            anyProcess(job).ifPresent(left -> {
                throw new RetriableException(
                        LaunchCodes.PROCESS_STAYS,
                        job + " is asked to stop, but process " + left.pid() + " on " + left.host()
                                + " is still there.",
                        "See `duckula status`, and end that process if it stays.");
            });
        }
    }

    private Optional<Contender> anyProcess(SpecKey job) {
        return control(job).processes().stream()
                .filter(JobControl.Presence::runsTheJob)
                .map(JobControl.Presence::process)
                .findFirst();
    }

    /** Returns the job's desired state and its placement. */
    public JobPlan plan(SpecKey job) {
        return plan(job, existing(job).isStarted(), isScheduling(), assignments::get);
    }

    /** The plan of every job, at the cost of a few round trips however many there are. */
    public Map<SpecKey, JobPlan> plans() {
        Map<SpecKey, JobControl> jobs = new TreeMap<>();
        Kind.jobs().stream().flatMap(kind -> specs.keys(kind).stream()).forEach(job -> jobs.put(job, control(job)));
        Set<JobControl> started = JobControl.started(session, jobs.values());
        Map<String, Assignment> all = assignments.all();
        boolean scheduling = isScheduling();
        Map<SpecKey, JobPlan> plans = new TreeMap<>();
        Function<String, Assignment> byName = name -> all.getOrDefault(name, Assignment.NONE);
        jobs.forEach((job, control) -> plans.put(job, plan(job, started.contains(control), scheduling, byName)));
        return plans;
    }

    private static JobPlan plan(SpecKey job, boolean started, boolean scheduling, Function<String, Assignment> byName) {
        Assignment run = byName.apply(Workload.run(job).name());
        Assignment verify = job.kind() == Kind.DUMP
                ? byName.apply(new Workload(job, Workload.Action.VERIFY).name())
                : Assignment.NONE;
        Assignment.Launched current = run.current();
        String problem = run.problem() == null && verify.problem() != null
                ? "Its scheduled verify does not run. " + verify.problem()
                : run.problem();
        return new JobPlan(
                started,
                current == null ? null : current.server(),
                started && !scheduling ? NO_CONSOLE : problem,
                next(run),
                next(verify),
                verify.problem() != null ? verify.problem() : verify.outcome());
    }

    private static @Nullable String next(Assignment assignment) {
        Assignment.Due due = assignment.due();
        return due == null ? null : Instant.ofEpochMilli(due.at()).toString();
    }

    /** Whether any console runs its scheduler. */
    public boolean isScheduling() {
        return !session.children(session.layout().fleet("leader")).isEmpty();
    }

    /** The end of the job's log, from the server where the scheduler last started it, or else as a script such as run.sh has left it here. */
    public String log(SpecKey job, int lines) {
        return log(Workload.run(job), lines);
    }

    /** As {@link #log(SpecKey, int)}, and also for a dump's scheduled verify. */
    public String log(Workload workload, int lines) {
        specs.requireJob(workload.job());
        if (lines < 1 || lines > MAX_LOG_LINES) {
            throw new InvalidInputException(
                    "Cannot show " + lines + " lines of a log.", "Ask for 1 to " + MAX_LOG_LINES + ".");
        }
        Assignment assignment = assignments.get(workload.name());
        Assignment.Launched last = assignment.last();
        if (last == null) {
            return workload.action() == Workload.Action.RUN
                    ? LocalLauncher.logOfScript(installation, workload).tail(lines)
                    : "";
        }
        ServerNodes.Condition seen = isScheduling() ? serverNodes.condition(last.server()) : null;
        if (seen != null && seen.loginRefused()) {
            // A page asks for the log every few seconds, and each further refusal brings a ban nearer.
            throw new FatalException(
                    LaunchCodes.LOGIN,
                    "The log is on the server " + last.server() + ", which refuses the login.",
                    "Correct that, and run `duckula check server " + last.server() + "`.");
        }
        ServerSpec server = server(last.server());
        if (last.machine() != null && !last.machine().equals(Launchers.machine(server, installation))) {
            throw new InvalidInputException(
                    "The log of " + workload.job() + " is with the console that started it, in " + last.machine() + ".",
                    "Ask for it on that machine, with that DUCKULA_DATA.");
        }
        try (Launcher launcher = Launchers.open(server, installation, specs)) {
            String log = launcher.log(workload, lines);
            return launcher.supervises() && log.isEmpty() && workload.action() == Workload.Action.RUN
                    ? LogFile.lastLines(failure(workload.job(), assignment), lines)
                    : log;
        }
    }

    /** When a job fails in a cluster, its release and its log are removed. The end of the log is kept, or else the error. */
    private String failure(SpecKey job, Assignment assignment) {
        String problem = Objects.toString(assignment.problem(), "");
        if (problem.contains(JobPlacement.LOG_FOLLOWS)) {
            return problem.substring(problem.indexOf(JobPlacement.LOG_FOLLOWS) + JobPlacement.LOG_FOLLOWS.length());
        }
        JobStatus status = new StoredJob(session, job.kind().label(), job.id()).status();
        return status.state() == JobState.FAILED && status.error() != null ? status.describeError() + "\n" : "";
    }

    /** Makes a server able to run jobs, or upgrades it, which can take minutes. Returns a line for each step. */
    public List<String> initialise(String server) {
        try (Launcher launcher = Launchers.open(server(server), installation, specs)) {
            List<String> report = launcher.initialise();
            serverNodes.reached(server);
            return report;
        }
    }

    /** A drained server gets no jobs, and those that it has move as soon as another server can take them. */
    public void drain(String server, boolean on) {
        serverNodes.drain(server(server).id(), on);
    }

    /** Asks the server itself whether it can run jobs, and changes nothing. */
    public List<Finding> check(String server) {
        ServerSpec spec = server(server);
        List<Finding> findings = new ArrayList<>();
        try (Launcher launcher = Launchers.open(spec, installation, specs)) {
            Launcher.Survey survey = launcher.survey();
            findings.add(Finding.ok(
                    "The server can run jobs, and has " + survey.alive().size() + " now."));
            serverNodes.reached(server);
            Optional.ofNullable(survey.memory())
                    .map(Launcher.Memory::freeMib)
                    .ifPresent(free -> findings.add(
                            free >= Resources.DEFAULT.memoryMib()
                                    ? Finding.ok("It has " + free + " MiB of free memory.")
                                    : Finding.warning(
                                            LaunchCodes.MEMORY,
                                            "It has only " + free + " MiB of free memory.",
                                            "A job takes up to " + Resources.DEFAULT.memoryMib()
                                                    + " MiB by default.")));
        } catch (DuckulaException e) {
            findings.add(Finding.error(e));
        }
        SshAccess ssh = spec.ssh();
        String zooKeeper = session.settings().address();
        if (spec.type() != ServerSpec.Type.LOCAL
                && isLoopback(zooKeeper)
                && (ssh == null || !isLoopback(ssh.login().host()))) {
            findings.add(Finding.warning(
                    LaunchCodes.LOOPBACK_ZOOKEEPER,
                    "Its jobs would look for ZooKeeper at " + zooKeeper + ", which there means the server itself.",
                    "Give the console an address of ZooKeeper that the server can reach."));
        }
        if (serverNodes.drained().contains(server)) {
            findings.add(Finding.warning(
                    LaunchCodes.DRAINED,
                    "It is drained, and gets no jobs.",
                    "Run `duckula server undrain " + server + "`."));
        }
        return findings;
    }

    private static boolean isLoopback(String address) {
        return address.matches("(?i)(localhost|127\\.[0-9.]+|\\[?::1]?)(:.*)?");
    }

    /**
     * Lists the servers by id from ZooKeeper, without contacting them. The console's own machine is included if jobs
     * run or would run there.
     */
    public List<ServerStatus> servers() {
        Map<String, String> types = new TreeMap<>();
        for (SpecKey key : specs.keys(Kind.SERVER)) {
            SpecDocument document = specs.find(key);
            if (document != null) {
                types.put(key.id(), UserInput.fold(document.flatten().getOrDefault("type", "ssh")));
            }
        }
        Map<String, Assignment> all = assignments.all();
        String own = Launchers.CONSOLE_MACHINE.id();
        if (types.isEmpty() || all.values().stream().anyMatch(assignment -> assignment.isOn(own))) {
            types.putIfAbsent(own, "local");
        }
        Set<String> drained = serverNodes.drained();
        boolean scheduling = isScheduling();
        List<ServerStatus> servers = new ArrayList<>();
        types.forEach((id, type) -> {
            List<SpecKey> jobs = all.entrySet().stream()
                    .filter(entry -> entry.getValue().isOn(id))
                    .flatMap(entry -> Workload.named(entry.getKey()).stream())
                    .map(Workload::job)
                    .distinct()
                    .sorted()
                    .toList();
            ServerNodes.Condition seen = scheduling ? serverNodes.condition(id) : null;
            Health health = seen == null ? Health.UNKNOWN : seen.error() == null ? Health.HEALTHY : Health.UNHEALTHY;
            Long free = seen == null ? null : seen.freeMemoryMib();
            String error = seen == null ? null : seen.error();
            String version = seen == null ? null : seen.version();
            servers.add(new ServerStatus(id, type, health, drained.contains(id), free, version, error, jobs));
        });
        return servers;
    }

    private ServerSpec server(String id) {
        return id.equals(Launchers.CONSOLE_MACHINE.id()) && specs.find(Launchers.CONSOLE_MACHINE.key()) == null
                ? Launchers.CONSOLE_MACHINE
                : specs.get(ServerSpec.class, id);
    }

    private JobControl existing(SpecKey job) {
        specs.requireJob(job);
        return control(job);
    }

    private JobControl control(SpecKey job) {
        return new JobControl(session, job.kind().label(), job.id());
    }

    /** As {@link LocalCommand#run}, with this installation's ZooKeeper and secret key. */
    public List<String> runCommand(List<String> arguments) {
        Map<String, String> variables = Launches.environment(specs);
        variables.putAll(Launches.secrets(specs));
        return LocalCommand.run(installation, arguments, variables);
    }
}
