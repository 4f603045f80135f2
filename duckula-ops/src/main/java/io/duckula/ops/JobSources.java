package io.duckula.ops;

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
import io.duckula.task.binlog.Scratch;
import io.duckula.task.history.Checkpoint;
import io.duckula.task.history.Place;
import io.duckula.task.history.VersionBase;
import io.duckula.task.source.FileSchemas;
import io.duckula.task.source.FileSource;
import io.duckula.task.source.Selection;
import io.duckula.task.source.TaskSource;
import io.duckula.task.source.VersionedServer;
import java.time.Clock;
import java.util.Map;
import java.util.TreeMap;

/** Builds what reads MySQL for a job, from the job's specs. */
final class JobSources {
    private final ZooKeeperSession session;
    private final SpecStore specs;
    private final Scratch scratch;

    JobSources(ZooKeeperSession session, SpecStore specs, Installation installation) {
        this.session = session;
        this.specs = specs;
        this.scratch = Scratch.of(installation);
    }

    Source<?> task(TaskSpec task, InstanceSpec instance, JobContext context) {
        return new TaskSource(task, instance.settings(), versions(instance.id()), scratch, context);
    }

    Source<?> offline(OfflineSpec offline, TaskSpec task, InstanceSpec instance, JobContext context) {
        Selection selection = Selection.parse(task.rules(), instance.timeZone(), offline.from(), offline.until());
        FileSchemas schemas = new FileSchemas(offline.schema(), storeOf(task.id()), instance.settings(), scratch);
        return new FileSource(offline.files(), selection, schemas, true, scratch, context);
    }

    /** Connects for versioned reads of an instance's tables. */
    ReadServer.Connector reads(InstanceSpec instance) {
        return VersionedServer.connector(instance.settings(), versions(instance.id()), scratch);
    }

    VersionBase versions(String instance) {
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
