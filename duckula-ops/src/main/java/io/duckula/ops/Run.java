package io.duckula.ops;

import static java.util.Objects.requireNonNull;

import io.duckula.common.Installation;
import io.duckula.common.job.Destination;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.JobDefinition;
import io.duckula.common.job.JobHost;
import io.duckula.common.job.Source;
import io.duckula.common.mysql.read.ReadServer;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.spec.InstanceSpec;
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
    private final SpecKey key;
    private final SpecStore specs;
    private final Plugins plugins;
    private final JobSources sources;
    private final JobHost host;

    /**
     * Prepares to run a job.
     *
     * @throws InvalidInputException if there is no such job
     */
    public Run(SpecKey key, ZooKeeperSession session, SpecStore specs, Installation installation, Plugins plugins) {
        Jobs.requireExisting(specs, key);
        this.key = key;
        this.specs = specs;
        this.plugins = plugins;
        this.sources = new JobSources(session, specs, installation);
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
            InstanceSpec instance = find(InstanceSpec.class, Kind.INSTANCE, task().instance());
            return used.get(key) instanceof OfflineSpec offline
                    ? sources.offline(offline, task(), instance, context)
                    : sources.task(task(), instance, context);
        }

        /** An offline job reads and delivers as its task does. */
        private TaskSpec task() {
            return find(
                    TaskSpec.class,
                    Kind.TASK,
                    used.get(key) instanceof OfflineSpec offline ? offline.task() : key.id());
        }

        @Override
        public Destination destination() {
            TaskSpec task = task();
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
        public ReadServer.@Nullable Connector lookups() {
            return sources.reads(find(InstanceSpec.class, Kind.INSTANCE, task().instance()));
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
