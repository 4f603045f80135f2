package io.duckula.ops;

import io.duckula.common.Installation;
import io.duckula.common.job.StoredJob;
import io.duckula.common.mysql.read.SourceReader;
import io.duckula.common.mysql.read.TableRequest;
import io.duckula.common.mysql.schema.TableName;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.rule.TablePattern;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.spec.TaskSpec;
import io.duckula.common.text.Typed;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.dump.DumpCheck;
import io.duckula.dump.chunk.TableSelection;
import io.duckula.ops.heal.DriftWarnings;
import io.duckula.ops.heal.Healing;
import io.duckula.ops.heal.Healings;
import io.duckula.ops.heal.Load;
import io.duckula.ops.wiring.JobSources;
import io.duckula.ops.wiring.StoredDefinition;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.receiver.TargetKind;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes a task's target equal to its source again, in this process. The position is fixed before any row is read, so the task
 * misses nothing that the dump has not seen. Whatever ends it early, the warnings stay, and it can be run again.
 */
public final class Resync {
    /**
     * What was done.
     *
     * @param movedTo the new position; null if it stayed
     * @param running whether the task is running
     */
    public record Outcome(@Nullable String movedTo, long rows, Healing healing, boolean running) {}

    private final TaskSpec task;
    private final TaskHistory history;
    private final StoredJob stored;
    private final StoredDefinition job;
    private final JobSources sources;
    private final Healings healings;
    private final Plugins plugins;

    /**
     * Finds the task.
     *
     * @throws InvalidInputException if there is none
     */
    public Resync(
            String taskId, ZooKeeperSession session, SpecStore specs, Installation installation, Plugins plugins) {
        this.history = new TaskHistory(taskId, session, specs, installation);
        this.task = history.task();
        this.stored = new Jobs(session, specs).get(task.key());
        this.sources = new JobSources(session, specs, installation);
        this.job = new StoredDefinition(task.key(), session, specs, sources, plugins);
        this.healings = new Healings(specs, sources, plugins);
        this.plugins = plugins;
    }

    /** {@code tables} are names, or patterns as in an index's spec; none means all of the task's. */
    public Outcome run(List<String> tables, Duration wait) {
        Map<String, Predicate<TableName>> wanted = new LinkedHashMap<>();
        tables.forEach(text -> wanted.put(text, matcher(text)));
        Load load = healings.load("resync " + task.id(), job, reader -> select(wanted, reader), Load.DEFAULT_LIMITS);
        MiddlewareSpec target = job.delivery().middleware();
        String unlike = load.feeds().incomparable();
        boolean comparable = load.canCompare(target.options()) && unlike == null;
        String obstacle = unlike == null ? "from a target of the type " + target.type() : "while " + unlike;
        job.requireSource();
        String movedTo = recoverPosition(!tables.isEmpty());
        DriftWarnings warnings = healings.warnings(load);
        List<TableRequest> dumped;
        try (SourceReader reader = new SourceReader(sources.reads(load.instance()))) {
            dumped =
                    select(wanted, reader).stream().map(TableSelection::request).toList();
        }
        long rows = load.send();
        Healing healing = comparable
                ? healings.repair(load, warnings, wait, false)
                : new Healing(
                        null,
                        clearAtLog(load, dumped, warnings),
                        List.of("Orphans cannot be removed " + obstacle
                                + ", so rows whose deletion was never delivered remain there."));
        return new Outcome(movedTo, rows, healing, stored.status().state().isLive());
    }

    /** A log has been given all that it can be. Other jobs write other topics, so only the task's own warnings go. */
    private List<String> clearAtLog(Load load, List<TableRequest> dumped, DriftWarnings warnings) {
        return job.delivery().targetKind(plugins) == TargetKind.LOG
                ? healings.clear(load, warnings.of(task.key()), dumped)
                : List.of();
    }

    private @Nullable String recoverPosition(boolean someTables) {
        if (!history.isStuck()) {
            return null;
        }
        if (someTables) {
            throw new InvalidInputException(
                    task.key() + " has no position from which it can read on, so all of its tables are affected.",
                    "Run `duckula resync " + task.id() + "` without --tables.");
        }
        return history.carryOnFromNow().at().toString();
    }

    private static Predicate<TableName> matcher(String text) {
        if (!text.contains(".") && !text.contains("`")) {
            return name -> name.table().equals(text);
        }
        TablePattern pattern = TablePattern.parse(text);
        return name -> pattern.matches(name.database(), name.table());
    }

    /** A task delivers the changes of every row, so the items that narrow a dump do not apply. */
    private List<TableSelection> select(Map<String, Predicate<TableName>> wanted, SourceReader reader) {
        List<TableSelection> all = DumpCheck.select(task.rules(), reader);
        wanted.forEach((text, matches) -> {
            if (all.stream().map(TableSelection::name).noneMatch(matches)) {
                throw new InvalidInputException(
                        Typed.quote(text) + " is not among the tables of " + task.key() + ".",
                        "Write DATABASE.TABLE; `duckula schema " + task.id() + "` lists them.");
            }
        });
        return all.stream()
                .filter(table ->
                        wanted.isEmpty() || wanted.values().stream().anyMatch(matches -> matches.test(table.name())))
                .map(table -> TableSelection.whole(table.name(), table.request().rule()))
                .toList();
    }
}
