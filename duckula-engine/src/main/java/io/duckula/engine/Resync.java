package io.duckula.engine;

import io.duckula.common.job.StoredJob;
import io.duckula.common.rule.TablePattern;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableRequest;
import io.duckula.common.source.read.TableSelection;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.TaskSpec;
import io.duckula.common.text.UserInput;
import io.duckula.dump.DumpCheck;
import io.duckula.engine.assembly.StoredJobDefinition;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.repair.DriftWarnings;
import io.duckula.engine.repair.RepairResult;
import io.duckula.engine.repair.RepairService;
import io.duckula.engine.repair.SnapshotRun;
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
    public record Outcome(@Nullable String movedTo, long rows, RepairResult result, boolean running) {}

    private final EngineContext engine;
    private final TaskSpec task;
    private final TaskHistory history;
    private final StoredJob stored;
    private final StoredJobDefinition job;
    private final RepairService repairs;

    Resync(String taskId, EngineContext engine) {
        this.engine = engine;
        this.history = new TaskHistory(taskId, engine);
        this.task = history.task();
        this.stored = engine.job(task.key());
        this.job = new StoredJobDefinition(task.key(), engine);
        this.repairs = new RepairService(engine);
    }

    /** {@code tables} are names, or patterns as in an index's spec; none means all of the task's. */
    public Outcome run(List<String> tables, Duration wait) {
        Map<String, Predicate<TableName>> wanted = new LinkedHashMap<>();
        tables.forEach(text -> wanted.put(text, matcher(text)));
        SnapshotRun load =
                repairs.load("resync " + task.id(), job, reader -> select(wanted, reader), SnapshotRun.DEFAULT_LIMITS);
        MiddlewareSpec target = job.config().middleware();
        String unlike = load.targetWriters().incomparable();
        boolean comparable = load.canCompare(target.options()) && unlike == null;
        String obstacle = unlike == null ? "from a target of the type " + target.type() : "while " + unlike;
        job.requireSource();
        String movedTo = recoverPosition(!tables.isEmpty());
        DriftWarnings warnings = repairs.warnings(load);
        List<TableRequest> dumped;
        try (SnapshotReader reader = engine.source(load.instance()).reader()) {
            dumped =
                    select(wanted, reader).stream().map(TableSelection::request).toList();
        }
        long rows = load.send();
        RepairResult result = comparable
                ? repairs.repair(load, warnings, wait, false)
                : new RepairResult(
                        null,
                        clearAtLog(load, dumped, warnings),
                        List.of("Orphans cannot be removed " + obstacle
                                + ", so rows whose deletion was never delivered remain there."));
        return new Outcome(movedTo, rows, result, stored.status().state().isLive());
    }

    /**
     * A log cannot be compared, so sending the rows completes its resync. Only this task's warnings are cleared, since other
     * jobs write other topics.
     */
    private List<String> clearAtLog(SnapshotRun load, List<TableRequest> dumped, DriftWarnings warnings) {
        return job.config().targetKind(engine.plugins()) == TargetKind.LOG
                ? repairs.clear(load, warnings.of(task.key()), dumped)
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
        return history.carryOnFromNow().text();
    }

    private static Predicate<TableName> matcher(String text) {
        if (!text.contains(".") && !text.contains("`")) {
            return name -> name.table().equals(text);
        }
        TablePattern pattern = TablePattern.parse(text);
        return name -> pattern.matches(name.database(), name.table());
    }

    /** A task delivers the changes of every row, so the items that narrow a dump do not apply. */
    private List<TableSelection> select(Map<String, Predicate<TableName>> wanted, SnapshotReader reader) {
        List<TableSelection> all = DumpCheck.select(task.rules(), reader);
        wanted.forEach((text, matches) -> {
            if (all.stream().map(TableSelection::name).noneMatch(matches)) {
                throw new InvalidInputException(
                        UserInput.quote(text) + " is not among the tables of " + task.key() + ".",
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
