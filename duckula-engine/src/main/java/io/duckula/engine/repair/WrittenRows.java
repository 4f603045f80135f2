package io.duckula.engine.repair;

import io.duckula.common.legacy.LegacyValues;
import io.duckula.engine.code.OperationCodes;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.transform.ColumnNames;
import io.duckula.engine.transform.OpenTransforms;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Applies the filters and plugins of the jobs that write a row, so that verify and reindex see what the target should hold. A
 * row may reach the target by several paths, each through one job, or through a task and a consumer. The first path that lets
 * it through decides.
 */
public final class WrittenRows implements Transformer {
    private final OpenTransforms opened;
    private final Function<Table, List<List<Transforms>>> findPaths;

    private final TableCache<List<TransformPath>> paths = new TableCache<>(this::open);

    /**
     * The transformers of one path.
     *
     * @param placing the columns that say where a row is
     */
    private record TransformPath(
            List<Transformer> stages, List<String> placing, boolean hasPlugins, ColumnNames names) {}

    /** {@code findPaths} gives the jobs of each path of a table, in order. It gives at least one path, which may be empty. */
    public WrittenRows(Function<Table, List<List<Transforms>>> findPaths, EngineContext engine, PluginContext context) {
        this.opened = new OpenTransforms(engine, context);
        this.findPaths = findPaths;
    }

    @Override
    public void transform(Change change, Consumer<Change> output) {
        List<Change> removals = List.of();
        for (TransformPath path : paths.get(change.table())) {
            List<Change> results = Transforms.pass(change, path.stages);
            if (path.hasPlugins && change.operation() == Operation.READ) {
                requireSamePlace(
                        path.names.changes(change.table())
                                ? change.with(
                                        Operation.READ,
                                        null,
                                        ColumnNames.withTable(change.row(), path.names.asSent(change.table())))
                                : change,
                        results,
                        path.placing);
            }
            if (results.stream().anyMatch(result -> result.operation() != Operation.DELETE)) {
                results.forEach(output);
                return;
            }
            removals = removals.isEmpty() ? results : removals;
        }
        removals.forEach(output);
    }

    /** An entry that is not where its row says would be taken for an orphan, and a repair would delete it. */
    private static void requireSamePlace(Change read, List<Change> results, List<String> placing) {
        if (results.size() > 1 || !results.stream().allMatch(result -> isInPlace(read.row(), result, placing))) {
            throw new FatalException(
                    OperationCodes.VERIFY_IMPOSSIBLE,
                    "A business plugin turns a row of " + read.table().qualifiedName()
                            + " into several, or changes its key or table, so its entries cannot be traced to the source.",
                    "Load this target with a dump instead.");
        }
    }

    private static boolean isInPlace(Row source, Change result, List<String> placing) {
        Table table = result.table();
        Row row = result.after();
        return row != null
                && table.qualifiedName().equals(source.table().qualifiedName())
                && table.rule().items().equals(source.table().rule().items())
                && keyNames(table).equals(keyNames(source.table()))
                && placing.stream()
                        .allMatch(name -> table.indexOf(name) >= 0
                                && Objects.equals(
                                        row.textOrNull(table.indexOf(name)),
                                        source.textOrNull(source.table().indexOf(name))));
    }

    private static List<String> keyNames(Table table) {
        return table.keyNames();
    }

    /**
     * Paths with equal filters and plugins are opened once. A dump mostly repeats its task's, which would double the queries.
     */
    private List<TransformPath> open(Table table) {
        List<List<List<Object>>> seen = new ArrayList<>();
        List<TransformPath> distinct = new ArrayList<>();
        for (List<Transforms> jobs : findPaths.apply(table)) {
            List<List<Object>> effects = jobs.stream()
                    .map(job -> List.of(
                            table.columns().stream().anyMatch(column -> column.embedded() != null)
                                    ? job.config().filters()
                                    : List.of(),
                            job.filters().optionsFor(table),
                            job.config().plugins(),
                            job.config().legacyValues(),
                            job.config().instanceId(),
                            job.topic()))
                    .toList();
            if (!seen.contains(effects)) {
                seen.add(effects);
                distinct.add(path(jobs, table));
            }
        }
        return distinct;
    }

    private TransformPath path(List<Transforms> jobs, Table table) {
        ColumnNames names = new ColumnNames(unused -> jobs);
        Table sent = names.asSent(table);
        return new TransformPath(
                Stream.concat(
                                opened.of(jobs).stream(),
                                jobs.stream()
                                        .filter(job -> job.config().legacyValues())
                                        .map(job -> new LegacyValues()))
                        .toList(),
                Stream.concat(
                                keyNames(sent).stream(),
                                jobs.stream()
                                        .flatMap(job -> job.filters().placingNames(table).stream())
                                        .filter(name -> sent.indexOf(name) >= 0))
                        .toList(),
                jobs.stream().anyMatch(job -> !job.config().plugins().isEmpty()),
                names);
    }

    @Override
    public void close() {
        opened.close();
    }
}
