package io.duckula.ops;

import static java.util.Objects.requireNonNull;

import io.duckula.common.Installation;
import io.duckula.common.job.Destination;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.JobDefinition;
import io.duckula.common.job.JobHost;
import io.duckula.common.job.Source;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.OfflineSpec;
import io.duckula.common.spec.SerializerChoice;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.spec.TaskSpec;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.receiver.ReceiverPlugin;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs one job in this process, until it ends or is stopped. */
public final class Run {
    /** Builds the source of a job. */
    @FunctionalInterface
    public interface SourceFactory {
        Source<?> create(
                JobSpec job, SpecStore specs, ZooKeeperSession session, Installation installation, JobContext context);
    }

    private final SpecKey key;
    private final ZooKeeperSession session;
    private final SpecStore specs;
    private final Installation installation;
    private final Plugins plugins;
    private final SourceFactory sources;
    private final JobHost host;

    /**
     * Prepares to run a job.
     *
     * @throws InvalidInputException if there is no such job
     */
    public Run(
            SpecKey key,
            ZooKeeperSession session,
            SpecStore specs,
            Installation installation,
            Plugins plugins,
            SourceFactory sources) {
        Jobs.requireExisting(specs, key);
        this.key = key;
        this.session = session;
        this.specs = specs;
        this.installation = installation;
        this.plugins = plugins;
        this.sources = sources;
        this.host = new JobHost(session, key.kind().label(), key.id(), this::define);
    }

    /** As {@link JobHost#run}. */
    public void run() {
        host.run();
    }

    /** As {@link JobHost#stop}. */
    public void stop() {
        host.stop();
    }

    private @Nullable JobDefinition define() {
        int version = specs.version();
        return specs.find(key) == null ? null : new Definition(specs.withReferences(key), version);
    }

    private final class Definition implements JobDefinition {
        private final Map<SpecKey, Spec> used;
        private int checkedVersion;

        Definition(Map<SpecKey, Spec> used, int version) {
            this.used = used;
            this.checkedVersion = version;
        }

        @Override
        public Source<?> source(JobContext context) {
            return sources.create(find(JobSpec.class, key.kind(), key.id()), specs, session, installation, context);
        }

        /** An offline job delivers as its task does. */
        @Override
        public Destination destination() {
            String taskId = used.get(key) instanceof OfflineSpec offline ? offline.task() : key.id();
            TaskSpec task = find(TaskSpec.class, Kind.TASK, taskId);
            MiddlewareSpec middleware = find(MiddlewareSpec.class, Kind.MIDDLEWARE, task.middleware());
            ReceiverPlugin receiver = plugins.receiver(middleware.type());
            SerializerChoice format = switch (receiver.payload()) {
                case CHANGES -> null;
                case MESSAGES -> Objects.requireNonNullElse(task.serializer(), SerializerChoice.DEFAULT);
                case EITHER -> task.serializer();
            };
            return format == null
                    ? Destination.of(receiver, middleware.options())
                    : Destination.of(
                            receiver, middleware.options(), plugins.serializer(format.name()), format.options());
        }

        @Override
        public boolean isCurrent() {
            int version = specs.version();
            if (version != checkedVersion
                    && (specs.find(key) == null || !specs.withReferences(key).equals(used))) {
                return false;
            }
            checkedVersion = version;
            return true;
        }

        private <S extends Spec> S find(Class<S> type, Kind kind, String id) {
            return type.cast(requireNonNull(used.get(new SpecKey(kind, id))));
        }
    }
}
