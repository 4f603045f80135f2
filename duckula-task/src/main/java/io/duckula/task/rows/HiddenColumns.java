package io.duckula.task.rows;

import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.schema.TableSchema;
import io.duckula.task.value.TemporalText;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The columns at the end of a table map that no query shows. A column counts as hidden only when that is certain: one
 * that was added outside the binlog must be noticed, not dropped.
 *
 * @param visible how many columns precede the hidden ones
 * @param rowEnd the index of the column, hidden or not, that ends a row's validity in a system-versioned table; else -1
 */
record HiddenColumns(int visible, int rowEnd) {
    /** MySQL's functional indexes, MariaDB's long unique keys, and the row key of Alibaba's RDS. */
    private static final Pattern RESERVED_NAME =
            Pattern.compile("!hidden!.*|DB_ROW_HASH_\\d+|__#alibaba_rds_row_id#__", Pattern.DOTALL);

    private static final int PERIOD_COLUMNS = 2;

    static HiddenColumns of(TableMap map, @Nullable TableSchema tracked) {
        if (tracked == null) {
            return new HiddenColumns(withoutReserved(map.columns(), List.of()), -1);
        }
        return map.hasColumnNames() ? byName(map.columns(), tracked) : byCount(map, tracked);
    }

    private static HiddenColumns byName(List<MappedColumn> columns, TableSchema tracked) {
        int visible = withoutReserved(columns, tracked.columns());
        for (int i = 0; i < visible && tracked.isSystemVersioned(); i++) {
            if (tracked.rowEnd().equalsIgnoreCase(columns.get(i).name()) && isPeriod(columns.get(i))) {
                boolean hidden = hasHiddenPeriod(tracked) && i == visible - 1 && visible > PERIOD_COLUMNS;
                return new HiddenColumns(hidden ? visible - PERIOD_COLUMNS : visible, i);
            }
        }
        return new HiddenColumns(visible, -1);
    }

    private static int withoutReserved(List<MappedColumn> columns, List<ColumnSchema> declared) {
        int visible = columns.size();
        while (visible > 1 && isReserved(columns.get(visible - 1), declared)) {
            visible--;
        }
        return visible;
    }

    private static boolean isReserved(MappedColumn column, List<ColumnSchema> declared) {
        String name = column.name();
        return column.type() == BinlogType.TYPED_ARRAY
                || (name != null
                        && RESERVED_NAME.matcher(name).matches()
                        && TableSchema.positionOf(declared, name) < 0);
    }

    private static HiddenColumns byCount(TableMap map, TableSchema tracked) {
        List<MappedColumn> columns = map.columns();
        int declared = tracked.columns().size();
        if (columns.size() != declared + tracked.hiddenColumns()
                || !areHidden(columns.subList(declared, columns.size()), map, tracked)) {
            return new HiddenColumns(withoutReserved(columns, List.of()), -1);
        }
        int rowEnd =
                hasHiddenPeriod(tracked) ? declared + 1 : TableSchema.positionOf(tracked.columns(), tracked.rowEnd());
        return new HiddenColumns(declared, rowEnd >= 0 && isPeriod(columns.get(rowEnd)) ? rowEnd : -1);
    }

    /**
     * MariaDB always logs its hidden columns. Most builds of MySQL never do, so there only the column of a multi-valued
     * index proves that this one does.
     */
    private static boolean areHidden(List<MappedColumn> extra, TableMap map, TableSchema tracked) {
        if (!map.isMariaDb()) {
            return extra.stream().anyMatch(column -> column.type() == BinlogType.TYPED_ARRAY);
        }
        int period = hasHiddenPeriod(tracked) ? PERIOD_COLUMNS : 0;
        return extra.stream().limit(period).allMatch(HiddenColumns::isPeriod)
                && extra.stream().skip(period).allMatch(column -> column.type() == BinlogType.BIGINT);
    }

    private static boolean hasHiddenPeriod(TableSchema tracked) {
        return tracked.isSystemVersioned() && TableSchema.positionOf(tracked.columns(), tracked.rowEnd()) < 0;
    }

    private static boolean isPeriod(MappedColumn column) {
        return column.type() == BinlogType.TIMESTAMP && column.storage().scale() == TemporalText.MAX_SCALE;
    }
}
