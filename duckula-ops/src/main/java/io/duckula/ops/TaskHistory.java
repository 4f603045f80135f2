package io.duckula.ops;

import io.duckula.common.Installation;
import io.duckula.common.job.JobState;
import io.duckula.common.job.JobStatus;
import io.duckula.common.job.LockedJob;
import io.duckula.common.job.StoredJob;
import io.duckula.common.mysql.schema.TableName;
import io.duckula.common.mysql.schema.TableState;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.spec.TaskSpec;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.ops.wiring.JobSources;
import io.duckula.plugin.Code;
import io.duckula.plugin.InvalidInputException;
import io.duckula.task.BinlogCodes;
import io.duckula.task.binlog.Scratch;
import io.duckula.task.history.Checkpoint;
import io.duckula.task.history.Place;
import io.duckula.task.history.PositionHistory;
import io.duckula.task.history.SchemaVersion;
import io.duckula.task.history.TaskState;
import io.duckula.task.history.VersionBase;
import io.duckula.task.source.TaskPositions;
import io.duckula.task.source.TaskStart;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows and changes where a task stands in the binlog, and the schema that it tracks. */
public final class TaskHistory {
    private final TaskSpec task;
    private final InstanceSpec instance;
    private final StoredJob job;
    private final VersionBase versions;
    private final TaskStart positions;
    private final Scratch scratch;

    /**
     * Finds the task.
     *
     * @throws InvalidInputException if there is none
     */
    public TaskHistory(String id, ZooKeeperSession session, SpecStore specs, Installation installation) {
        this.task = specs.get(TaskSpec.class, id);
        this.instance = specs.get(InstanceSpec.class, task.instance());
        this.job = new Jobs(session, specs).get(new SpecKey(Kind.TASK, id));
        JobSources sources = new JobSources(session, specs, installation);
        this.versions = sources.versions(instance.id());
        this.positions = sources.start(task);
        this.scratch = Scratch.of(installation);
    }

    public TaskSpec task() {
        return task;
    }

    /** The stored position, or null if the task has never run. */
    public @Nullable Place position() {
        Checkpoint checkpoint = Checkpoint.read(job.readOnlyStore());
        return checkpoint == null ? null : checkpoint.place();
    }

    /** Earlier positions, oldest first. */
    public List<PositionHistory.Entry> positions() {
        return PositionHistory.read(job.readOnlyStore()).entries();
    }

    /** The tracked definitions of the captured tables, as of the stored position. */
    public Map<TableName, TableState> tables() {
        Map<TableName, TableState> tables =
                new TaskState(job.readOnlyStore(), Clock.systemUTC()).catalog().entries();
        tables.keySet().removeIf(name -> task.rules().match(name.database(), name.table()) == null);
        return tables;
    }

    /** The changes to the tracked definitions of all tables, oldest first. */
    public List<SchemaVersion> schemaVersions() {
        return new TaskState(job.readOnlyStore(), Clock.systemUTC()).schemaVersions();
    }

    /** Moves a stopped task, and returns its new position. */
    public Place move(String position) {
        try (LockedJob locked = job.lock("position --set")) {
            Place place = changes(locked).move(position, positions, versions.server());
            if (failedAtTransaction(job.status())) {
                locked.showRecovered(place.at().toString());
            } else {
                locked.showPosition(place.at().toString());
            }
            return place;
        }
    }

    /** Whether the task has no position that it can read on from: none, a lost one, or one before a transaction it cannot pass. */
    boolean isStuck() {
        JobStatus status = job.status();
        if (status.state() == JobState.RUNNING) {
            return false;
        }
        return failedAtTransaction(status)
                || TaskPositions.isLost(
                        Checkpoint.read(job.readOnlyStore()), instance.settings(), scratch, versions.server());
    }

    private static boolean failedAtTransaction(JobStatus status) {
        return status.state() == JobState.FAILED
                && BinlogCodes.UNPASSABLE.stream()
                        .map(Code::toString)
                        .anyMatch(code -> code.equals(status.errorCode()));
    }

    /** Moves a stopped task to the end of the log, which leaves its failure behind. */
    Place carryOnFromNow() {
        try (LockedJob locked = job.lock("resync " + task.id())) {
            Place place = changes(locked).move("now", positions, versions.server());
            locked.showRecovered(place.at().toString());
            return place;
        }
    }

    /** Has a stopped task take the tables' definitions from the server again; returns its position, which stays. */
    public Place refreshSchema() {
        try (LockedJob locked = job.lock("schema --refresh")) {
            return changes(locked).refreshSchema();
        }
    }

    private TaskPositions changes(LockedJob locked) {
        return new TaskPositions(task, instance.settings(), scratch, locked.context());
    }
}
