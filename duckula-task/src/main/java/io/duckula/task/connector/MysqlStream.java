package io.duckula.task.connector;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.JobStore;
import io.duckula.common.job.Source;
import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.source.Position;
import io.duckula.common.source.ReadRange;
import io.duckula.common.source.TaskStream;
import io.duckula.common.source.TrackedSchema;
import io.duckula.common.source.catalog.Catalog;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.catalog.TrackedTable;
import io.duckula.common.spec.OfflineSpec;
import io.duckula.common.spool.Scratch;
import io.duckula.plugin.Code;
import io.duckula.plugin.Finding;
import io.duckula.task.BinlogCodes;
import io.duckula.task.history.Checkpoint;
import io.duckula.task.history.PositionHistory;
import io.duckula.task.history.SchemaVersion;
import io.duckula.task.history.TaskState;
import io.duckula.task.history.VersionBase;
import io.duckula.task.position.PositionSpec;
import io.duckula.task.schema.MysqlCatalog;
import io.duckula.task.schema.TableState;
import io.duckula.task.source.FileSchemas;
import io.duckula.task.source.FileSource;
import io.duckula.task.source.Selection;
import io.duckula.task.source.SourceCheck;
import io.duckula.task.source.TaskPositions;
import io.duckula.task.source.TaskSource;
import io.duckula.task.source.TaskStart;
import java.lang.module.ModuleDescriptor.Version;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One task's way through the binlog, and the schema that it tracks there. */
record MysqlStream(
        TaskStart start, JobStore stored, ConnectionSettings settings, VersionBase versionBase, Scratch scratch)
        implements TaskStream, TrackedSchema {
    @Override
    public List<Finding> check() {
        return SourceCheck.run(settings, start, Checkpoint.read(stored), scratch)
                .findings();
    }

    @Override
    public Source<?> open(JobContext context) {
        return new TaskSource(start, settings, versionBase, scratch, context);
    }

    @Override
    public @Nullable Position position() {
        Checkpoint checkpoint = Checkpoint.read(stored);
        return checkpoint == null ? null : checkpoint.position();
    }

    @Override
    public List<PastPosition> history() {
        return PositionHistory.read(stored).entries().stream()
                .map(entry -> new PastPosition(entry.recordedMillis(), entry.position(), entry.note()))
                .toList();
    }

    @Override
    public boolean isLost() {
        return TaskPositions.isLost(Checkpoint.read(stored), settings, scratch, versionBase.server());
    }

    @Override
    public boolean isImpassable(String errorCode) {
        return BinlogCodes.UNPASSABLE.stream().map(Code::toString).anyMatch(errorCode::equals);
    }

    @Override
    public Position move(String position, JobContext context) {
        return new TaskPositions(start.task(), settings, scratch, context).move(position, start, versionBase.server());
    }

    @Override
    public Source<?> replay(OfflineSpec job, JobContext context) {
        ReadRange range =
                new ReadRange(start.task().rules(), settings.zone(), inFiles(job.from()), inFiles(job.until()));
        return new FileSource(
                job.files(),
                Selection.parse(range),
                new FileSchemas(job.schema(), stored, settings, scratch),
                true,
                scratch,
                context);
    }

    /** Files know nothing of dumps, so the start of one becomes its offset. */
    private @Nullable String inFiles(@Nullable String position) {
        return position != null && PositionSpec.parse(position, settings.zone()) instanceof PositionSpec.Dump dump
                ? start.ofDump(dump.id()).position().text()
                : position;
    }

    @Override
    public Optional<TrackedSchema> trackedSchema() {
        return Optional.of(this);
    }

    @Override
    public @Nullable Catalog catalog() {
        TaskState state = state();
        return state.checkpoint() == null ? null : state.catalog();
    }

    @Override
    public List<TrackedTable> tables() {
        MysqlCatalog catalog = state().catalog();
        return catalog.entries().entrySet().stream()
                .filter(table -> isCaptured(table.getKey()) && !catalog.isSequence(table.getKey()))
                .map(table -> describe(table.getKey(), table.getValue()))
                .toList();
    }

    @Override
    public List<Version> versions() {
        return state().schemaVersions().stream().map(this::describe).toList();
    }

    @Override
    public Position refresh(JobContext context) {
        return new TaskPositions(start.task(), settings, scratch, context).refreshSchema();
    }

    private TaskState state() {
        return new TaskState(stored, Clock.systemUTC());
    }

    private boolean isCaptured(TableName name) {
        return start.task().rules().match(name) != null;
    }

    private Version describe(SchemaVersion version) {
        List<TrackedTable> defined = new ArrayList<>();
        List<TableName> dropped = new ArrayList<>();
        version.delta().tables().forEach((name, state) -> {
            if (isCaptured(name)
                    && !(state.orElse(null) instanceof TableState.Known known
                            && known.schema().isSequence())) {
                state.ifPresentOrElse(now -> defined.add(describe(name, now)), () -> dropped.add(name));
            }
        });
        return new Version(version.recordedMillis(), version.position(), defined, dropped);
    }

    private static TrackedTable describe(TableName name, TableState state) {
        if (state instanceof TableState.Known known) {
            List<TrackedTable.TrackedColumn> columns = known.schema().columns().stream()
                    .map(each -> new TrackedTable.TrackedColumn(
                            each.name(), each.declaredType(), each.charset(), each.nullable()))
                    .toList();
            return new TrackedTable(
                    name.database(), name.table(), known.schema().keyNames(), columns, null);
        }
        return new TrackedTable(
                name.database(), name.table(), List.of(), List.of(), ((TableState.Unknown) state).reason());
    }
}
