package io.duckula.engine.assembly;

import static java.util.Objects.requireNonNull;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.LockedJob;
import io.duckula.common.job.Source;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.SerializerChoice;
import io.duckula.common.spec.SpecKey;
import io.duckula.dump.Dump;
import io.duckula.dump.DumpCheck;
import io.duckula.dump.DumpSource;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.engine.code.OperationCodes;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.JobConfig;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.Options;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.receiver.TargetKind;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds and checks dump jobs from their specs. */
public record Dumps(EngineContext engine) {

    public Source<?> source(DumpSpec spec, JobConfig config, JobContext context) {
        return new DumpSource(
                dump(spec, config),
                engine.source(requireNonNull(config.instance()))::reader,
                new TaskLocks("run dump " + spec.id(), spec.task(), config),
                context);
    }

    /** The tables, limits and identity of the dump that a spec describes. */
    public Dump dump(DumpSpec spec, JobConfig config) {
        MiddlewareSpec middleware = config.middleware();
        Options options = middleware.options();
        SerializerChoice serializer = config.serializer();
        List<String> purpose = List.of(
                config.instanceId(),
                middleware.id(),
                String.valueOf(options.get("url")),
                serializer == null ? "" : serializer.name(),
                config.rules().text());
        return new Dump(
                reader -> DumpCheck.select(config.rules(), reader),
                new ScanLimits(spec.readers(), spec.chunkRows(), Objects.requireNonNullElse(spec.rowsPerSecond(), 0L)),
                String.join("\n", purpose) + FilterEdits.fingerprint(config),
                tombstoneLifetime(middleware));
    }

    /** Null unless the target is versioned. */
    public @Nullable Duration tombstoneLifetime(MiddlewareSpec middleware) {
        ReceiverPlugin receiver = engine.plugins().receiver(middleware.type());
        return receiver.targetKind() == TargetKind.VERSIONED ? receiver.tombstoneLifetime(middleware.options()) : null;
    }

    /** Locks out the same jobs for a command as a dump with this configuration would. */
    public Dump.WriterLock exclusion(String command, JobConfig config) {
        return new TaskLocks(command, null, config);
    }

    /** Adds the findings on the dump's tables, and on the running jobs that would block it. */
    public void check(JobConfig config, List<Finding> findings) {
        DumpCheck check;
        try (SnapshotReader reader =
                engine.source(requireNonNull(config.instance())).reader()) {
            check = DumpCheck.run(config.rules(), reader);
        }
        findings.addAll(check.findings());
        List<TableName> names = check.tables().stream().map(TableName::of).toList();
        for (SpecKey rival : rivals(config, names)) {
            if (engine.job(rival).status().state().isLive()) {
                findings.add(Finding.error(
                        OperationCodes.DUMP_BLOCKED,
                        inTheWay(rival, config),
                        "Stop that " + rival.kind() + " for the time of the dump."));
            }
        }
    }

    /** The tasks and consumers that must not write while the dump does: a dumped row could overwrite their later change. */
    private List<SpecKey> rivals(JobConfig config, List<TableName> tables) {
        if (config.targetKind(engine.plugins()) != TargetKind.KEYED) {
            return List.of();
        }
        return Stream.of(Kind.TASK, Kind.CONSUMER)
                .flatMap(kind -> engine.specs().keys(kind).stream())
                .map(engine::config)
                .filter(job -> job.instance() == null || job.instanceId().equals(config.instanceId()))
                .filter(job ->
                        tables.stream().anyMatch(name -> job.rules().match(name.database(), name.table()) != null))
                .filter(job -> job.middleware().isSameTarget(config.middleware()))
                .map(JobConfig::owner)
                .toList();
    }

    private static String inTheWay(SpecKey rival, JobConfig config) {
        return "The " + rival.kind() + " '" + rival.id() + "' writes the same tables to '"
                + config.middleware().id()
                + "', which keeps no versions, so a dumped row could overwrite a later change.";
    }

    /**
     * Holds the locks of the rival jobs, whose checkpoints therefore stay before every read. They share the session of the
     * dump's own lock, so the dump stops sending before they can be lost.
     */
    private final class TaskLocks implements Dump.WriterLock {
        private final String command;
        private final @Nullable String baseTask;
        private final JobConfig config;
        private final Map<SpecKey, LockedJob> locks = new HashMap<>();

        TaskLocks(String command, @Nullable String baseTask, JobConfig config) {
            this.command = command;
            this.baseTask = baseTask;
            this.config = config;
        }

        @Override
        public void claim(List<TableName> tables) {
            rivals(config, tables).forEach(rival -> locks.computeIfAbsent(rival, this::lock));
        }

        private LockedJob lock(SpecKey rival) {
            try {
                return engine.job(rival).lock(command);
            } catch (InvalidInputException running) {
                throw new InvalidInputException(
                        OperationCodes.DUMP_BLOCKED,
                        inTheWay(rival, config) + " " + running.problem(),
                        running.cure(),
                        running);
            }
        }

        @Override
        public Map<String, byte[]> begin() {
            return engine.source(requireNonNull(config.instance()))
                    .dumpStart(config.middleware().id(), config.rules(), baseTask);
        }

        @Override
        public void close() {
            locks.values().forEach(LockedJob::close);
        }
    }
}
