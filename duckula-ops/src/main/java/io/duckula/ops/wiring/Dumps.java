package io.duckula.ops.wiring;

import static java.util.Objects.requireNonNull;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.LockedJob;
import io.duckula.common.job.Source;
import io.duckula.common.job.StoredJob;
import io.duckula.common.mysql.read.SourceReader;
import io.duckula.common.mysql.schema.TableName;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.SerializerChoice;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.dump.Dump;
import io.duckula.dump.DumpCheck;
import io.duckula.dump.DumpSource;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.ops.code.OperationCodes;
import io.duckula.ops.delivery.Delivery;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.Options;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.receiver.TargetKind;
import io.duckula.task.source.DumpStart;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds and checks dump jobs from their specs. */
public final class Dumps {
    private final ZooKeeperSession session;
    private final SpecStore specs;
    private final JobSources sources;
    private final Plugins plugins;

    public Dumps(ZooKeeperSession session, SpecStore specs, JobSources sources, Plugins plugins) {
        this.session = session;
        this.specs = specs;
        this.sources = sources;
        this.plugins = plugins;
    }

    public Source<?> source(DumpSpec spec, Delivery delivery, JobContext context) {
        return new DumpSource(
                dump(spec, delivery),
                sources.reads(requireNonNull(delivery.instance())),
                new TaskHandover("run dump " + spec.id(), spec.task(), delivery),
                context);
    }

    /** What a spec asks to be dumped. */
    public Dump dump(DumpSpec spec, Delivery delivery) {
        MiddlewareSpec middleware = delivery.middleware();
        Options options = middleware.options();
        SerializerChoice serializer = delivery.serializer();
        List<String> purpose = List.of(
                delivery.instanceId(),
                middleware.id(),
                String.valueOf(options.get("url")),
                serializer == null ? "" : serializer.name(),
                delivery.rules().text());
        return new Dump(
                reader -> DumpCheck.select(delivery.rules(), reader),
                new ScanLimits(spec.readers(), spec.chunkRows(), Objects.requireNonNullElse(spec.rowsPerSecond(), 0L)),
                String.join("\n", purpose) + FilterEdits.fingerprint(delivery),
                tombstoneLifetime(middleware));
    }

    /** Null unless the target is versioned. */
    public @Nullable Duration tombstoneLifetime(MiddlewareSpec middleware) {
        ReceiverPlugin receiver = plugins.receiver(middleware.type());
        return receiver.targetKind() == TargetKind.VERSIONED ? receiver.tombstoneLifetime(middleware.options()) : null;
    }

    /** Keeps the same jobs out for a command as for a dump. */
    public Dump.Handover exclusion(String command, Delivery delivery) {
        return new TaskHandover(command, null, delivery);
    }

    /** Adds what can be told of the dump's source and of the jobs in its way. */
    public void check(Delivery delivery, List<Finding> findings) {
        DumpCheck check;
        try (SourceReader reader = new SourceReader(sources.reads(requireNonNull(delivery.instance())))) {
            check = DumpCheck.run(delivery.rules(), reader);
        }
        findings.addAll(check.findings());
        List<TableName> names = check.tables().stream()
                .map(table -> new TableName(table.database(), table.name()))
                .toList();
        for (SpecKey rival : rivals(delivery, names)) {
            if (stored(rival).status().state().isLive()) {
                findings.add(Finding.error(
                        OperationCodes.DUMP_BLOCKED,
                        inTheWay(rival, delivery),
                        "Stop that " + rival.kind() + " for the time of the dump."));
            }
        }
    }

    /** The tasks and consumers that must not write while the dump does: a dumped row could overwrite their later change. */
    private List<SpecKey> rivals(Delivery delivery, List<TableName> tables) {
        if (delivery.targetKind(plugins) != TargetKind.KEYED) {
            return List.of();
        }
        return Stream.of(Kind.TASK, Kind.CONSUMER)
                .flatMap(kind -> specs.keys(kind).stream())
                .map(key -> Delivery.of(key, specs.withReferences(key)))
                .filter(job -> job.instance() == null || job.instanceId().equals(delivery.instanceId()))
                .filter(job ->
                        tables.stream().anyMatch(name -> job.rules().match(name.database(), name.table()) != null))
                .filter(job -> job.middleware().isSameTarget(delivery.middleware()))
                .map(Delivery::owner)
                .toList();
    }

    private static String inTheWay(SpecKey rival, Delivery delivery) {
        return "The " + rival.kind() + " '" + rival.id() + "' writes the same tables to '"
                + delivery.middleware().id()
                + "', which keeps no versions, so a dumped row could overwrite a later change.";
    }

    private StoredJob stored(SpecKey rival) {
        return new StoredJob(session, rival.kind().label(), rival.id());
    }

    /**
     * Holds the locks of the rival jobs, whose checkpoints therefore stay before every read. They share the session of the
     * dump's own lock, so the dump stops sending before they can be lost.
     */
    private final class TaskHandover implements Dump.Handover {
        private final String command;
        private final @Nullable String baseTask;
        private final Delivery delivery;
        private final Map<SpecKey, LockedJob> locks = new HashMap<>();

        TaskHandover(String command, @Nullable String baseTask, Delivery delivery) {
            this.command = command;
            this.baseTask = baseTask;
            this.delivery = delivery;
        }

        @Override
        public void claim(List<TableName> tables) {
            rivals(delivery, tables).forEach(rival -> locks.computeIfAbsent(rival, this::lock));
        }

        private LockedJob lock(SpecKey rival) {
            try {
                return stored(rival).lock(command);
            } catch (InvalidInputException running) {
                throw new InvalidInputException(
                        OperationCodes.DUMP_BLOCKED,
                        inTheWay(rival, delivery) + " " + running.problem(),
                        running.cure(),
                        running);
            }
        }

        @Override
        public Map<String, byte[]> begin() {
            return new DumpStart(
                            delivery.instanceId(),
                            delivery.middleware().id(),
                            delivery.rules().text(),
                            baseTask,
                            sources.endOfLog(requireNonNull(delivery.instance())))
                    .entries();
        }

        @Override
        public void close() {
            locks.values().forEach(LockedJob::close);
        }
    }
}
