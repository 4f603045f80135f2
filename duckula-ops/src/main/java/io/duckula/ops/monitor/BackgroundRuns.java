package io.duckula.ops.monitor;

import io.duckula.common.DaemonThreads;
import io.duckula.common.JobCodes;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.dump.verify.VerifyResult;
import io.duckula.engine.BinlogFiles;
import io.duckula.engine.DeadLetterReplay;
import io.duckula.engine.Engine;
import io.duckula.engine.Reindex;
import io.duckula.engine.Resync;
import io.duckula.engine.Verify;
import io.duckula.engine.repair.RepairResult;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.scheduler.Fleet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the operations that take longer than a request may, in the console's process, and remembers the latest. Safe
 * from any thread. Each method that starts one returns at once, and throws {@link InvalidInputException} if its subject
 * does not exist or is already being worked on.
 */
public final class BackgroundRuns implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BackgroundRuns.class);

    /** Each holds a pipeline's queues in the console's heap. */
    private static final int AT_ONCE = 2;

    /** These only copy files, and must not wait behind a verify of hours. */
    private static final int COPIES_AT_ONCE = 4;

    private static final int MOST_KEPT = 200;
    private static final Duration WAIT_FOR_WRITERS = Duration.ofMinutes(1);

    private final Engine engine;
    private final ExecutorService threads =
            Executors.newFixedThreadPool(AT_ONCE, DaemonThreads.named("background run"));
    private final ExecutorService copiers =
            Executors.newFixedThreadPool(COPIES_AT_ONCE, DaemonThreads.named("background copy"));
    private final Map<String, BackgroundRun> runs = new LinkedHashMap<>();

    public BackgroundRuns(Engine engine) {
        this.engine = engine;
    }

    /** Its result also goes to the dump's verify history. */
    public BackgroundRun verify(String dump, boolean repair) {
        return start(repair ? "repair" : "verify", new SpecKey(Kind.DUMP, dump), () -> {
            Verify verify = engine.verify(dump);
            return lines(repair ? verify.repair(WAIT_FOR_WRITERS) : verify.compare(WAIT_FOR_WRITERS));
        });
    }

    public BackgroundRun reindex(String index) {
        return start("reindex", new SpecKey(Kind.INDEX, index), () -> {
            Reindex.Outcome outcome = engine.reindex(index).run(WAIT_FOR_WRITERS);
            String built = index + " now stands for " + outcome.index() + ", built from " + outcome.rows()
                    + " rows and verified.";
            return outcome.kept() == null
                    ? List.of(built)
                    : List.of(
                            built,
                            "The old index is kept as " + outcome.kept() + "; delete it when you no longer need it.");
        });
    }

    /** No {@code tables} means all. */
    public BackgroundRun resync(String task, List<String> tables) {
        return start("resync", new SpecKey(Kind.TASK, task), () -> {
            Resync.Outcome outcome = engine.resync(task).run(tables, WAIT_FOR_WRITERS);
            List<String> lines = new ArrayList<>();
            lines.add(
                    outcome.movedTo() == null
                            ? "The task keeps its position."
                            : "The task carries on from " + outcome.movedTo() + ".");
            lines.add("Dumped " + outcome.rows() + " rows.");
            lines.addAll(lines(outcome.result()));
            if (!outcome.running()) {
                lines.add("The task is not running. Start it.");
            }
            return lines;
        });
    }

    /** Sends a job's dead letters again. */
    public BackgroundRun replay(SpecKey job) {
        return start("replay", job, () -> {
            DeadLetterReplay replay = engine.replayDeadLetters(job);
            // A replay would wait for ever for a target that is down.
            CompletableFuture<Void> limit =
                    CompletableFuture.runAsync(replay::stop, CompletableFuture.delayedExecutor(5, TimeUnit.MINUTES));
            try {
                List<DeadLetterReplay.Outcome> outcomes = replay.run();
                List<String> refusals = outcomes.stream()
                        .map(DeadLetterReplay.Outcome::refusal)
                        .filter(Objects::nonNull)
                        .toList();
                if (!refusals.isEmpty()) {
                    throw new FatalException(
                            JobCodes.DEAD_LETTER_KEPT,
                            refusals.size() + " of " + outcomes.size()
                                    + " dead letters could not be delivered, and are kept: " + refusals.get(0),
                            "Cure what refuses them and replay again, or discard them.");
                }
                return List.of("Dead letters delivered: " + outcomes.size() + ".");
            } finally {
                limit.cancel(false);
            }
        });
    }

    /** Installs or upgrades duckula on a server. */
    public BackgroundRun initialise(String server) {
        Fleet fleet = new Fleet(engine.specs(), engine.installation());
        SpecKey key = new SpecKey(Kind.SERVER, server);
        // The console's own machine is listed without having a spec.
        if (fleet.servers().stream().noneMatch(each -> each.id().equals(server))) {
            engine.specs().document(key);
        }
        return start(copiers, "initialise", key, () -> fleet.initialise(server));
    }

    /** Fetches binlog files, and starts an offline job on them. What can be refused beforehand is refused at once. */
    public BackgroundRun fetch(String instance, BinlogFiles.Replay replay) {
        BinlogFiles files = engine.binlogs(instance);
        files.check(replay);
        return start(copiers, "fetch", new SpecKey(Kind.INSTANCE, instance), () -> {
            SpecKey job = files.createJob(replay);
            new Fleet(engine.specs(), engine.installation()).start(job);
            return List.of("The files are fetched, and " + job + " is started.");
        });
    }

    /** Newest first. */
    public synchronized List<BackgroundRun> all() {
        List<BackgroundRun> all = new ArrayList<>(runs.values());
        Collections.reverse(all);
        return all;
    }

    /** Newest first. */
    public List<BackgroundRun> of(SpecKey subject) {
        return all().stream()
                .filter(run -> run.subject().equals(subject.toString()))
                .toList();
    }

    public synchronized @Nullable BackgroundRun find(String id) {
        return runs.get(id);
    }

    private BackgroundRun start(String action, SpecKey subject, Supplier<List<String>> work) {
        engine.specs().document(subject);
        return start(threads, action, subject, work);
    }

    private BackgroundRun start(ExecutorService executor, String action, SpecKey subject, Supplier<List<String>> work) {
        BackgroundRun run = BackgroundRun.begin(action, subject);
        admit(run);
        executor.execute(() -> finish(run, work));
        return run;
    }

    private synchronized void admit(BackgroundRun run) {
        for (BackgroundRun other : runs.values()) {
            if (other.unfinished() && other.subject().equals(run.subject())) {
                throw new InvalidInputException(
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
            ended = run.end(false, List.of(e.problem(), e.cure()));
        } catch (RuntimeException e) {
            LOG.error("The {} of {} failed: {}", run.action(), run.subject(), e.toString(), e);
        } finally {
            keep(ended);
        }
    }

    private synchronized void keep(BackgroundRun ended) {
        runs.put(ended.id(), ended);
    }

    private static List<String> lines(RepairResult result) {
        List<String> lines = new ArrayList<>();
        VerifyResult comparison = result.comparison();
        if (comparison != null) {
            lines.add("Compared " + comparison.rows() + " rows. Differences found: " + comparison.found()
                    + "; remaining: " + comparison.remaining() + ".");
        }
        result.cleared().forEach(warning -> lines.add("Cleared the warning " + warning + "."));
        lines.addAll(result.notes());
        return lines;
    }

    /** Interrupts what is running. Each of the operations can be run again from the start. */
    @Override
    public void close() {
        threads.shutdownNow();
        copiers.shutdownNow();
    }
}
