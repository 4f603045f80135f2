package io.duckula.ops.wiring;

import io.duckula.common.Installation;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.JobStore;
import io.duckula.common.job.Source;
import io.duckula.common.job.StoredJob;
import io.duckula.common.mysql.read.ReadServer;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.OfflineSpec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.spec.TaskSpec;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.dump.DumpProgress;
import io.duckula.task.binlog.Scratch;
import io.duckula.task.history.Checkpoint;
import io.duckula.task.history.Place;
import io.duckula.task.history.VersionBase;
import io.duckula.task.position.PositionSpec;
import io.duckula.task.source.DumpStart;
import io.duckula.task.source.FileSchemas;
import io.duckula.task.source.FileSource;
import io.duckula.task.source.Selection;
import io.duckula.task.source.TaskSource;
import io.duckula.task.source.TaskStart;
import io.duckula.task.source.VersionedServer;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Builds what reads MySQL for a job, from the job's specs. */
public final class JobSources {
    private final ZooKeeperSession session;
    private final SpecStore specs;
    private final Scratch scratch;

    public JobSources(ZooKeeperSession session, SpecStore specs, Installation installation) {
        this.session = session;
        this.specs = specs;
        this.scratch = Scratch.of(installation);
    }

    public Source<?> task(TaskSpec task, InstanceSpec instance, JobContext context) {
        return new TaskSource(start(task), instance.settings(), versions(instance.id()), scratch, context);
    }

    Source<?> offline(OfflineSpec offline, TaskSpec task, InstanceSpec instance, JobContext context) {
        Selection selection = Selection.parse(
                task.rules(),
                instance.timeZone(),
                inFiles(offline.from(), task, instance),
                inFiles(offline.until(), task, instance));
        FileSchemas schemas = new FileSchemas(offline.schema(), storeOf(task.id()), instance.settings(), scratch);
        return new FileSource(offline.files(), selection, schemas, true, scratch, context);
    }

    /** Files know nothing of dumps, so the start of one becomes its offset. */
    private @Nullable String inFiles(@Nullable String position, TaskSpec task, InstanceSpec instance) {
        return position != null && PositionSpec.parse(position, instance.timeZone()) instanceof PositionSpec.Dump dump
                ? start(task).ofDump(dump.id()).at().toString()
                : position;
    }

    /** Looks up a task's positions, among them the starts of dumps. */
    public TaskStart start(TaskSpec task) {
        return new TaskStart(task, this::startedDumps);
    }

    private List<TaskStart.StartedDump> startedDumps() {
        List<TaskStart.StartedDump> dumps = new ArrayList<>();
        for (SpecKey key : specs.keys(Kind.DUMP)) {
            JobStore store = new StoredJob(session, Kind.DUMP.label(), key.id()).readOnlyStore();
            DumpProgress progress = DumpProgress.read(store);
            DumpStart start = DumpStart.read(store);
            if (progress != null && start != null) {
                dumps.add(new TaskStart.StartedDump(key.id(), start, progress.finished()));
            }
        }
        return dumps;
    }

    public Place endOfLog(InstanceSpec instance) {
        return DumpStart.now(instance.settings(), versions(instance.id()), scratch);
    }

    /** Connects for versioned reads of an instance's tables. */
    public ReadServer.Connector reads(InstanceSpec instance) {
        return VersionedServer.connector(instance.settings(), versions(instance.id()), scratch);
    }

    public VersionBase versions(String instance) {
        return new VersionBase(session, instance, () -> checkpointsOn(instance), Clock.systemUTC());
    }

    private Map<String, Place> checkpointsOn(String instance) {
        Map<String, Place> places = new TreeMap<>();
        for (SpecKey key : specs.keys(Kind.TASK)) {
            Checkpoint checkpoint = Checkpoint.read(storeOf(key.id()));
            if (checkpoint != null
                    && specs.get(TaskSpec.class, key.id()).instance().equals(instance)) {
                places.put(key.id(), checkpoint.place());
            }
        }
        return places;
    }

    private JobStore storeOf(String task) {
        return new StoredJob(session, Kind.TASK.label(), task).readOnlyStore();
    }
}
