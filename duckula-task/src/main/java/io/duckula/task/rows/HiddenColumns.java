package io.duckula.task.rows;

import io.duckula.common.mysql.schema.TableSchema;
import io.duckula.common.mysql.value.TemporalText;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The columns at the end of a table map that no query shows. A column counts as hidden only when that is certain: one
 * that was added outside the binlog must be noticed, not dropped.
 *
 * @param visible how many columns precede the hidden ones
 * @param rowEnd the index of the hidden column that ends a row's validity in a system-versioned table, or -1
 */
record HiddenColumns(int visible, int rowEnd) {
    /** MySQL's functional indexes, MariaDB's long unique keys, and the row key of Alibaba's RDS. */
    private static final Pattern RESERVED_NAME =
            Pattern.compile("!hidden!.*|DB_ROW_HASH_\\d+|__#alibaba_rds_row_id#__", Pattern.DOTALL);

    static HiddenColumns of(TableMap map, @Nullable TableSchema tracked) {
        List<MappedColumn> columns = map.columns();
        int visible = columns.size();
        while (visible > 1 && isInternal(columns.get(visible - 1), tracked)) {
            visible--;
        }
        // A period that the user declared may have the same names, so only the tracked schema can tell.
        boolean versioned = map.isMariaDb()
                && tracked != null
                && visible > 2
                && isHiddenPeriod(columns.get(visible - 2), "row_start", tracked)
                && isHiddenPeriod(columns.get(visible - 1), "row_end", tracked);
        return versioned ? new HiddenColumns(visible - 2, visible - 1) : new HiddenColumns(visible, -1);
    }

    private static boolean isInternal(MappedColumn column, @Nullable TableSchema tracked) {
        String name = column.name();
        return column.type() == BinlogType.TYPED_ARRAY
                || (name != null && RESERVED_NAME.matcher(name).matches() && !declares(tracked, name));
    }

    private static boolean isHiddenPeriod(MappedColumn column, String name, TableSchema tracked) {
        return name.equals(column.name())
                && column.type() == BinlogType.TIMESTAMP
                && column.storage().scale() == TemporalText.MAX_SCALE
                && !column.nullable()
                && !declares(tracked, name);
    }

    private static boolean declares(@Nullable TableSchema tracked, String name) {
        return tracked != null
                && tracked.columns().stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
    }
}
