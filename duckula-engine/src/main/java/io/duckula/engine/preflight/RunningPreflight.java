package io.duckula.engine.preflight;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.common.pipeline.TableValidator;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.dump.document.AssembledRow;
import io.duckula.plugin.Finding;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import io.duckula.plugin.receiver.TargetKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** Judges each table that a running job meets in a new form before its first row, and the target again after an outage. */
final class RunningPreflight implements TableValidator {

    private final JobView job;
    private final SourceChecks source;
    private final TargetChecks target;

    private final Map<TableName, Shape> read = new HashMap<>();
    private final Map<TableName, Shape> sent = new HashMap<>();
    private final TableCache<Boolean> passedSource = new TableCache<>(this::judgeRead);
    private final TableCache<Boolean> passedTarget = new TableCache<>(this::judgeSent);

    /** Digests of what the checks depend on, which take less room than thousands of tables do. */
    private record Shape(UUID columns, List<String> key) {
        static Shape of(Table table) {
            StringBuilder columns = new StringBuilder();
            table.columns()
                    .forEach(column -> columns.append(column.name())
                            .append('\0')
                            .append(column.declaredType())
                            .append(column.generated())
                            .append(column.embedded() == null ? "" : of(requireNonNull(column.embedded())))
                            .append('\0'));
            return new Shape(UUID.nameUUIDFromBytes(columns.toString().getBytes(UTF_8)), table.keyNames());
        }
    }

    /** The lists hold the tables that have passed already: as the source gives them, and as the receiver gets them. */
    RunningPreflight(
            JobView job, SourceChecks source, TargetChecks target, List<Table> readTables, List<Table> sentTables) {
        this.job = job;
        this.source = source;
        this.target = target;
        readTables.forEach(table -> read.put(TableName.of(table), Shape.of(table)));
        sentTables.forEach(table -> sent.put(TableName.of(table), Shape.of(table)));
    }

    @Override
    public void beforeTransform(Change change) {
        if (change.operation() == Operation.DDL) {
            Preflight.require(source.ofDdl(change));
        } else {
            passedSource.get(AssembledRow.withoutEmbeds(change).table());
        }
    }

    private boolean judgeRead(Table table) {
        Shape shape = Shape.of(table);
        if (!shape.equals(read.get(TableName.of(table)))) {
            require(instances -> source.ofRow(table, instances));
            read.put(TableName.of(table), shape);
        }
        return true;
    }

    @Override
    public void afterTransform(Change change) {
        if (change.operation() == Operation.DDL) {
            return;
        }
        passedTarget.get(change.table());
        if (target.awaitsFirstRows() && target.wasEmpty(TableName.of(change.table()))) {
            require(instances -> target.ofFirstRow(TableName.of(change.table()), instances));
            target.forget(TableName.of(change.table()));
        }
        Function<SourceConnections, List<Finding>> clash =
                change.operation() == Operation.INSERT ? target.ofNewRow(change.row()) : null;
        if (clash != null) {
            require(clash);
        }
    }

    /** A log takes any columns, so only a new table or key is worth a connection to it. */
    private boolean judgeSent(Table table) {
        Shape shape = Shape.of(table);
        Shape earlier = sent.get(TableName.of(table));
        boolean passed = shape.equals(earlier)
                || (earlier != null
                        && earlier.key.equals(shape.key)
                        && job.config().targetKind(job.plugins()) == TargetKind.LOG);
        if (!passed) {
            InstanceSpec instance = job.config().instance();
            // A receiver that follows the schema judges each new form itself, and may have a repair take its rows over.
            if (!job.targetFollowsSchema()) {
                Preflight.require(job.checkTarget(List.of(table)));
            }
            require(instances -> target.ofRows(
                    List.of(table),
                    name -> instance == null
                            ? null
                            : instances.metadata(instance).table(name),
                    instances));
            sent.put(TableName.of(table), shape);
        }
        return true;
    }

    @Override
    public void beforeSchemaUpdate(Table table) {
        Preflight.require(source.ofSchemaUpdate(table));

        if (!sent.containsKey(TableName.of(table))) {
            require(instances -> target.ofLoops(List.of(table), instances));
        }
    }

    @Override
    public void beforeRetry() {
        require(target::ofServer);
    }

    private void require(Function<SourceConnections, List<Finding>> check) {
        try (SourceConnections instances = job.instances()) {
            Preflight.require(check.apply(instances));
        }
    }
}
