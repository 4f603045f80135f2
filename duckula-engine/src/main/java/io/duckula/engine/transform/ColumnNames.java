package io.duckula.engine.transform;

import io.duckula.common.filter.Filter;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Translates between the names that columns have at the source and those that some jobs send them under. Rules name columns as they are
 * sent, and the source knows only its own names. Safe from any thread.
 */
public final class ColumnNames {
    private final Function<Table, List<Transforms>> paths;
    private final TableCache<List<Filter>> steps = new TableCache<>(this::findSteps);
    private final TableCache<Table> sentTables = new TableCache<>(this::rename);
    private final TableCache<Table> sourceTables = new TableCache<>(this::restore);

    /** {@code paths} gives the jobs that a table's rows pass, in order. */
    public ColumnNames(Function<Table, List<Transforms>> paths) {
        this.paths = paths;
    }

    private List<Filter> findSteps(Table table) {
        return paths.apply(table).stream()
                .flatMap(job -> job.filters().of(table).stream())
                .filter(Filter::isTransform)
                .toList();
    }

    /** The name under which a column of the source is sent, if it is. */
    public static String sent(String column, List<Filter> steps) {
        String name = column;
        for (Filter step : steps) {
            if (step.is("drop") && step.column().equalsIgnoreCase(name)) {
                return "";
            }
            name = step.is("rename") && step.column().equalsIgnoreCase(name) ? step.value() : name;
        }
        return name;
    }

    /** The source's name for a column that is sent; empty if it is computed. */
    static String inSource(String column, List<Filter> steps) {
        String name = column;
        for (int index = steps.size() - 1; index >= 0; index--) {
            Filter step = steps.get(index);
            if (step.is("add") && step.column().equalsIgnoreCase(name)) {
                return "";
            }
            name = step.is("rename") && step.value().equalsIgnoreCase(name) ? step.column() : name;
        }
        return name;
    }

    /** As {@link #inSource(String, List)}. */
    public synchronized String inSource(String column, Table table) {
        return inSource(column, steps.get(table));
    }

    /** Whether some transform applies to the table. */
    public synchronized boolean changes(Table table) {
        return !steps.get(table).isEmpty();
    }

    /** The source's columns by which the last job's receiver places a row, besides the key. */
    public List<String> routing(Table table) {
        List<Transforms> path = paths.apply(table);
        return path.get(path.size() - 1).filters().placingNames(table).stream()
                .map(name -> inSource(name, table))
                .filter(name -> table.indexOf(name) >= 0)
                .distinct()
                .toList();
    }

    /**
     * A source's table with its columns in place and renamed, which is enough for a target to find its rows. A column that places a row never
     * gets a name that its table had, so a table that is already as it is sent keeps those.
     */
    public synchronized Table asSent(Table table) {
        return sentTables.get(table);
    }

    private Table rename(Table table) {
        List<Filter> own = steps.get(table);
        return own.isEmpty()
                ? table
                : table.toBuilder()
                        .columns(table.columns().stream()
                                .map(column -> {
                                    String name = sent(column.name(), own);
                                    return name.isEmpty() || table.indexOf(name) >= 0
                                            ? column
                                            : column.toBuilder().name(name).build();
                                })
                                .toList())
                        .build();
    }

    /** The same values in a table that has the same columns under other names. */
    public static Row withTable(Row row, Table table) {
        return pick(
                row, table, IntStream.range(0, table.columns().size()).boxed().toList());
    }

    /** A change as it was sent, with the source's names and without the columns that were computed. */
    public synchronized Change asInSource(Change change) {
        Row before = change.before();
        Row after = change.after();
        return !changes(change.table()) || change.operation() == Operation.DDL
                ? change
                : change.with(
                        change.operation(),
                        before == null ? null : asInSource(before),
                        after == null ? null : asInSource(after));
    }

    private Row asInSource(Row row) {
        return pick(row, sourceTables.get(row.table()), fromSource(row.table()));
    }

    private List<Integer> fromSource(Table sent) {
        return IntStream.range(0, sent.columns().size())
                .filter(column -> !inSource(sent.columnName(column), sent).isEmpty())
                .boxed()
                .toList();
    }

    private Table restore(Table sent) {
        List<Integer> kept = fromSource(sent);
        return sent.toBuilder()
                .columns(kept.stream()
                        .map(sent.columns()::get)
                        .map(column -> column.toBuilder()
                                .name(inSource(column.name(), sent))
                                .build())
                        .toList())
                .key(
                        kept.containsAll(sent.key())
                                ? sent.key().stream().map(kept::indexOf).toList()
                                : List.of())
                .build();
    }

    private static Row pick(Row row, Table table, List<Integer> columns) {
        BitSet absent = new BitSet();
        IntStream.range(0, columns.size()).forEach(index -> absent.set(index, !row.isPresent(columns.get(index))));
        return Row.of(table, columns.stream().map(row::textOrNull).toArray(String[]::new), absent);
    }
}
