package io.duckula.filter;

import io.duckula.filter.FilteredRow.Field;
import io.duckula.filter.expression.Expression;
import io.duckula.plugin.Finding;
import io.duckula.plugin.SpecTextException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How filters fit one version of a table: which columns they read, and what is left of it for the target. */
final class FilteredTable {
    private static final String UNKNOWN_COLUMN =
            "Correct the filter's column, or narrow its table. A dump that has needCols must list the column.";

    private final Table source;
    private final FilterSet filters;
    private final List<Finding> faults = new ArrayList<>();
    private final List<Integer> placing;
    private final List<Integer> matched;
    private final Expression.@Nullable Bound where;
    private final List<List<Integer>> bound;
    private final List<Field> fields;
    private final Table shown;
    private final boolean whole;

    FilteredTable(Table source, FilterSet filters) {
        this.source = source;
        this.filters = filters;
        this.placing = placingIn(source, filters.routing());
        this.where = bindWhere();
        this.matched = filters.expressions().stream()
                .map(expression -> find(expression.column(), "regular"))
                .toList();
        this.bound = filters.queries().stream()
                .map(query ->
                        query.columns().stream().map(name -> find(name, "sql")).toList())
                .toList();
        Map<Integer, Mask> masks = masks();
        this.fields = IntStream.range(0, source.columns().size())
                .filter(this::isKept)
                .mapToObj(column -> new Field(column, masks.get(column), placing.contains(column)))
                .toList();
        this.whole = masks.isEmpty() && fields.size() == source.columns().size();
        this.shown = whole ? source : narrow(source, fields);
    }

    static List<Integer> placingIn(Table table, List<String> routing) {
        return Stream.concat(table.key().stream(), routing.stream().map(table::indexOf))
                .filter(column -> column >= 0)
                .distinct()
                .toList();
    }

    private Expression.@Nullable Bound bindWhere() {
        Expression condition = filters.where();
        try {
            return condition == null ? null : condition.asCondition(source);
        } catch (SpecTextException e) {
            faults.add(Finding.error(e));
            return null;
        }
    }

    private int find(String column, String kind) {
        int index = source.indexOf(column);
        if (index < 0) {
            faults.add(unknown(column, kind));
        }
        return index;
    }

    private Finding unknown(String column, String kind) {
        return Finding.error(
                FilterCodes.COLUMN,
                "A " + kind + " filter names the column '" + column + "', which " + source.qualifiedName()
                        + " does not have.",
                UNKNOWN_COLUMN);
    }

    /** A masked column that has gone may have been renamed, and would then be sent as it is. */
    private Map<Integer, Mask> masks() {
        Map<Integer, Mask> masks = new HashMap<>();
        for (Mask mask : filters.masks()) {
            int column = find(mask.column(), "mask");
            if (column < 0 || mask.style() == Mask.Style.NONE) {
                continue;
            }
            String subject = "The masked column " + source.qualifiedName() + "." + mask.column();
            if (placing.contains(column)) {
                faults.add(Finding.error(
                        FilterCodes.COLUMN,
                        subject + " says where its row is in the target.",
                        "Mask only columns that are in no key, splitkey or foreign key."));
            } else if (!mask.suits(source.columns().get(column))) {
                faults.add(Finding.error(
                        FilterCodes.COLUMN, subject + " is not text.", "Use the mask clear, which suits every type."));
            } else if (!mask.equals(masks.computeIfAbsent(column, unused -> mask))) {
                faults.add(Finding.error(FilterCodes.COLUMN, subject + " has two masks.", "Remove one of them."));
            }
        }
        return masks;
    }

    private boolean isKept(int column) {
        String name = source.columnName(column);
        return placing.contains(column)
                || filters.columnLists().stream().allMatch(list -> list.stream().anyMatch(name::equalsIgnoreCase));
    }

    private static Table narrow(Table source, List<Field> fields) {
        List<Integer> kept = fields.stream().map(Field::index).toList();
        List<Column> columns = new ArrayList<>();
        // Different values can get the same stars, or the same NULL.
        List<String> blurred = fields.stream()
                .filter(field -> field.mask() != null
                        && (field.mask().style() == Mask.Style.STARS
                                || field.mask().style() == Mask.Style.CLEAR))
                .map(field -> source.columnName(field.index()))
                .toList();
        for (Field field : fields) {
            Column column = source.columns().get(field.index());
            Mask mask = field.mask();
            columns.add(mask == null ? column : mask.describe(column));
        }
        return source.toBuilder()
                .columns(columns)
                .key(source.key().stream().map(kept::indexOf).toList())
                .uniqueKeys(source.uniqueKeys().stream()
                        .filter(key -> Collections.disjoint(key.columns(), blurred))
                        .toList())
                .build();
    }

    /** For a job's start. A listed column that is missing lets nothing out, so it does not stop a running job. */
    List<Finding> findings() {
        return Stream.concat(
                        faults.stream(),
                        filters.columnLists().stream()
                                .flatMap(List::stream)
                                .filter(name -> source.indexOf(name) < 0)
                                .map(name -> unknown(name, "colname")))
                .toList();
    }

    boolean fits() {
        return faults.isEmpty();
    }

    void requireFit() {
        if (!fits()) {
            throw faults.get(0).toException();
        }
    }

    /** The columns of the key and the routing. */
    List<Integer> placing() {
        return placing;
    }

    /** The column of each of {@link FilterSet#expressions}, or -1. */
    List<Integer> matched() {
        return matched;
    }

    /** Null if there is none, or it does not fit. */
    Expression.@Nullable Bound where() {
        return where;
    }

    /** The columns that the regular filters and the where read; -1 for one that the table lacks. */
    Stream<Integer> judged() {
        return Stream.concat(matched.stream(), where == null ? Stream.empty() : where.columns().stream());
    }

    /** The columns of each of {@link FilterSet#queries}. */
    List<List<Integer>> bound() {
        return bound;
    }

    /** The table as the target sees it. */
    Table shown() {
        return shown;
    }

    /** Whether no column is dropped or masked. */
    boolean isWhole() {
        return whole;
    }

    Row show(Row row) {
        return whole ? row : new FilteredRow(shown, fields, row, false, List.of());
    }

    /** Only the key and the routing. */
    Row bare(Row row) {
        return new FilteredRow(shown, fields, row, true, List.of());
    }
}
