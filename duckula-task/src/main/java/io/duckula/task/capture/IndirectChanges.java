package io.duckula.task.capture;

import static java.util.Objects.requireNonNull;

import io.duckula.common.job.JobContext;
import io.duckula.common.request.Cause;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.TaskSpec;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Rule;
import io.duckula.task.binlog.Event;
import io.duckula.task.connection.MysqlSession;
import io.duckula.task.ddl.Effect;
import io.duckula.task.rows.RowsDecoder;
import io.duckula.task.rows.RowsEvent;
import io.duckula.task.schema.ForeignKey;
import io.duckula.task.schema.ParentKey;
import io.duckula.task.schema.TableSchema;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the causes of drift among a transaction's rows, by the task's {@link Dependencies}. The reader's thread uses it. */
public final class IndirectChanges {
    private static final Rule NO_RULE = Rule.of(Map.of());

    private final TaskSpec task;
    private final SchemaTracker schemas;
    private final Supplier<MysqlSession> server;
    private final JobContext context;
    private final boolean hasQueries;
    private final Map<TableName, Decoder> decoders = new HashMap<>();
    private @Nullable Dependencies dependencies;

    /** What decodes the rows of one table map under one definition. */
    private record Decoder(MappedTable table, @Nullable TableSchema schema, RowsDecoder rows) {}

    /** {@code server} gives the connection to the server that is being read. */
    public IndirectChanges(TaskSpec task, SchemaTracker schemas, Supplier<MysqlSession> server, JobContext context) {
        this.task = task;
        this.schemas = schemas;
        this.server = server;
        this.context = context;
        this.hasQueries = task.queries().findAny().isPresent();
    }

    /** Adds the causes that a rows event gives, should its transaction commit. */
    void collect(MappedTable table, Event rows, Consumer<Cause> causes) {
        Dependencies.Effects effects = dependencies().of(table.name);
        if (effects == null) {
            return;
        }
        effects.ofAnyChange.forEach(causes);
        Operation operation = RowsEvent.operationOf(rows.type());
        if (operation == Operation.DELETE) {
            effects.ofDelete.forEach(causes);
        } else if (operation == Operation.UPDATE && !effects.ofUpdate.isEmpty()) {
            changedColumns(table, rows, effects.ofUpdate.keySet())
                    .forEach(column ->
                            requireNonNull(effects.ofUpdate.get(column)).forEach(causes));
        }
    }

    /** All of them where the rows cannot be read, since the table need not be captured, nor even visible. */
    private Set<String> changedColumns(MappedTable table, Event rows, Set<String> columns) {
        Set<String> changed = new HashSet<>();
        try {
            if (rows.isOversized()) {
                return columns;
            }
            decoderOf(table)
                    .decode(
                            rows.type(),
                            rows.data(),
                            rows.bodyStart(),
                            rows.bodyEnd(),
                            (operation, before, after, size) -> {
                                for (String name : columns) {
                                    int column = requireNonNull(after).table().indexOf(name);
                                    if (column < 0
                                            || (after.isPresent(column)
                                                    && !requireNonNull(before).sameValue(column, after))) {
                                        changed.add(name);
                                    }
                                }
                            });
            return changed;
        } catch (FatalException | BadRowException unreadable) {
            return columns;
        }
    }

    private RowsDecoder decoderOf(MappedTable table) {
        TableSchema schema = schemas.catalog().find(table.name);
        Decoder known = decoders.get(table.name);
        if (known == null || !known.table.equals(table) || !Objects.equals(known.schema, schema)) {
            known = new Decoder(table, schema, RowsDecoder.compile(table.parseMap(), schema, NO_RULE, ZoneOffset.UTC));
            decoders.put(table.name, known);
        }
        return known.rows;
    }

    /**
     * Follows DDL. The server shows only the keys and names of today, so what a key did before it was dropped, or a parent before
     * it was renamed, may have been missed, and counts as a cause now.
     */
    void follow(Effect effect) {
        Set<String> before = cascadingKeys(effect.before());
        Set<String> after = cascadingKeys(effect.schema());
        Dependencies known = dependencies;
        Dependencies.Effects effects = known == null ? null : known.of(effect.table());
        if (effects == null && before.equals(after) && !mayAddDependencies(effect, after)) {
            return;
        }
        dependencies = null;
        boolean lostAKey = effect.schema() != null && !after.containsAll(before);
        if (lostAKey && schemas.ruleOf(effect.table()) != null) {
            context.drifted(Dependencies.cause(Cause.CASCADE, effect.table(), Cause.Effect.UNKNOWN));
        }
        if (effects != null) {
            // Rows that DDL takes from a parent do not cascade, but a filter's query sees them go.
            (lostAKey
                            ? effects.all()
                            : effect.drifts().isEmpty() ? Stream.<Cause>empty() : effects.ofAnyChange.stream())
                    .forEach(context::drifted);
        }
        if (effect.renamedTo() != null && (known == null || !known.isEmpty())) {
            Stream.ofNullable(dependencies().of(effect.renamedTo()))
                    .flatMap(Dependencies.Effects::all)
                    .forEach(context::drifted);
        }
    }

    private boolean mayAddDependencies(Effect effect, Set<String> keys) {
        Dependencies known = dependencies;
        return hasQueries || (effect.renamedTo() != null && !(keys.isEmpty() && known != null && known.isEmpty()));
    }

    private static Set<String> cascadingKeys(@Nullable TableSchema schema) {
        return schema == null
                ? Set.of()
                : schema.foreignKeys().stream()
                        .filter(ForeignKey::cascades)
                        .map(ForeignKey::name)
                        .collect(Collectors.toSet());
    }

    private Dependencies dependencies() {
        if (dependencies == null) {
            dependencies =
                    new Dependencies(schemas.catalog(), task, database -> ParentKey.read(server.get(), database));
            dependencies
                    .withHiddenParents()
                    .forEach(table -> context.warn(
                            "cascade:" + table,
                            "The account cannot see a parent table of " + table
                                    + ", so cascades that reach that parent from a further table are missed.",
                            "Grant it SELECT on the tables that the foreign keys refer to."));
        }
        return dependencies;
    }
}
