package io.duckula.ops.monitor;

import static java.util.Objects.requireNonNull;

import io.duckula.common.DaemonThreads;
import io.duckula.common.JobCodes;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.BinlogFiles;
import io.duckula.engine.Engine;
import io.duckula.ops.console.auth.AuditLog;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.scheduler.Fleet;
import io.duckula.scheduler.KeyRotation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the operations that take longer than a request may, and remembers the latest. Those that read or write a target run as
 * commands, in processes of their own. Safe
 * from any thread. Each method that starts one returns at once, and throws {@link InvalidInputException} if its subject
 * does not exist or is already being worked on.
 */
public final class BackgroundRuns implements AutoCloseable {
    /** The subject of a rotation. */
    public static final String SECRET_KEY = "secret.key";

    private static final Logger LOG = LoggerFactory.getLogger(BackgroundRuns.class);

    /** Each is a JVM on the console's machine. */
    private static final int AT_ONCE = 4;

    /** These only copy files, and must not wait behind a verify of hours. */
    private static final int COPIES_AT_ONCE = 4;

    private static final int MOST_KEPT = 200;

    private final Engine engine;
    private final Fleet fleet;
    private final ExecutorService threads =
            Executors.newFixedThreadPool(AT_ONCE, DaemonThreads.named("background run"));
    private final ExecutorService copiers =
            Executors.newFixedThreadPool(COPIES_AT_ONCE, DaemonThreads.named("background copy"));
    private final Map<String, BackgroundRun> runs = new LinkedHashMap<>();

    public BackgroundRuns(Engine engine) {
        this.engine = engine;
        this.fleet = new Fleet(engine.specs(), engine.installation());
    }

    /** The result of a dump's also goes to its verify history. */
    public BackgroundRun verify(SpecKey job, boolean repair) {
        return command(
                repair ? "repair" : "verify",
                job,
                "verify",
                repair ? List.of("--repair") : List.of(),
                job.kind().label(),
                job.id());
    }

    public BackgroundRun reindex(String index) {
        return command("reindex", new SpecKey(Kind.INDEX, index), "reindex", List.of(), index);
    }

    /** No {@code tables} means all, and an empty {@code where} every row. */
    public BackgroundRun resync(SpecKey job, List<String> tables, String where) {
        List<String> options = Stream.concat(
                        tables.stream().map(table -> "--tables=" + table), Stream.of("--where=" + where))
                .toList();
        return command("resync", job, "resync", options, job.kind().label(), job.id());
    }

    /** Sends a job's dead letters again. */
    public BackgroundRun replay(SpecKey job) {
        return command(
                "replay", job, "dead-letters", List.of("--replay"), job.kind().label(), job.id());
    }

    private BackgroundRun command(
            String action, SpecKey subject, String name, List<String> options, String... parameters) {
        List<String> arguments = Stream.of(List.of(name), options, List.of("--"), List.of(parameters))
                .flatMap(List::stream)
                .toList();
        return start(action, subject, () -> fleet.runCommand(arguments));
    }

    /** Installs or upgrades duckula on a server. */
    public BackgroundRun initialise(String server) {
        SpecKey key = new SpecKey(Kind.SERVER, server);
        // The console's own machine is listed without having a spec.
        if (fleet.servers().stream().noneMatch(each -> each.id().equals(server))) {
            engine.specs().document(key);
        }
        return start(copiers, "initialise", key.toString(), () -> fleet.initialise(server));
    }

    /** Fetches binlog files, and starts an offline job on them. What can be refused beforehand is refused at once. */
    public BackgroundRun fetch(String instance, BinlogFiles.Replay replay) {
        BinlogFiles files = engine.binlogs(instance);
        files.check(replay);
        return start(copiers, "fetch", Kind.INSTANCE + "/" + instance, () -> {
            SpecKey job = files.createJob(replay);
            fleet.start(job);
            return List.of("The files are fetched, and " + job + " is started.");
        });
    }

    /** Replaces the secret key. */
    public BackgroundRun rotateKey() {
        return start(
                copiers,
                "rotate",
                SECRET_KEY,
                () -> new KeyRotation(engine.specs(), engine.installation()).run(Duration.ofMinutes(3)));
    }

    /** Newest first. */
    public synchronized List<BackgroundRun> all() {
        List<BackgroundRun> all = new ArrayList<>(runs.values());
        Collections.reverse(all);
        return all;
    }

    /** The latest run, if there is one. One of an earlier spec of the same name does not count. */
    public List<BackgroundRun> latest(SpecKey subject) {
        Stat spec = engine.specs().session().stat(engine.specs().path(subject));
        return all().stream()
                .filter(run -> run.subject().equals(subject.toString())
                        && (spec == null
                                || run.unfinished()
                                || Instant.parse(requireNonNull(run.endedAt())).toEpochMilli() >= spec.getCtime()))
                .limit(1)
                .toList();
    }

    public synchronized @Nullable BackgroundRun find(String id) {
        return runs.get(id);
    }

    private BackgroundRun start(String action, SpecKey subject, Supplier<List<String>> work) {
        engine.specs().document(subject);
        return start(threads, action, subject.toString(), work);
    }

    private BackgroundRun start(ExecutorService executor, String action, String subject, Supplier<List<String>> work) {
        BackgroundRun run = BackgroundRun.begin(action, subject);
        admit(run);
        executor.execute(() -> finish(run, work));
        return run;
    }

    private synchronized void admit(BackgroundRun run) {
        for (BackgroundRun other : runs.values()) {
            if (other.unfinished() && other.subject().equals(run.subject())) {
                throw new InvalidInputException(
                        JobCodes.BUSY,
                        "An earlier " + other.action() + " of " + run.subject() + " is still running.",
                        "Wait for it to end.");
            }
        }
        if (runs.size() >= MOST_KEPT) {
            runs.values().stream().filter(old -> !old.unfinished()).findFirst().ifPresent(old -> runs.remove(old.id()));
        }
        runs.put(run.id(), run);
    }

    private void finish(BackgroundRun run, Supplier<List<String>> work) {
        BackgroundRun ended =
                run.end(false, List.of("It ended on an unexpected error.", "The console's log has the details."));
        try {
            ended = run.end(true, work.get());
        } catch (DuckulaException e) {
            ended = run.end(false, List.of(e.code().label(e.problem()), e.cure()));
        } catch (RuntimeException e) {
            LOG.error("The {} of {} failed: {}", run.action(), run.subject(), e.toString(), e);
        } finally {
            new AuditLog(engine.specs().session())
                    .record(
                            "duckula",
                            "",
                            run.action(),
                            run.action() + " of " + run.subject() + " " + ended.state()
                                    + (ended.state().equals("failed")
                                            ? ": " + ended.lines().get(0)
                                            : ""),
                            ended.state().equals("failed") ? 500 : 200);
            keep(ended);
        }
    }

    private synchronized void keep(BackgroundRun ended) {
        runs.put(ended.id(), ended);
    }

    /** Interrupts what is running. A request stays stored, and the other operations can be run again from the start. */
    @Override
    public void close() {
        threads.shutdownNow();
        copiers.shutdownNow();
    }
}
