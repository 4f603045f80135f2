package io.duckula.common.pipeline;

import io.duckula.common.spec.Kind;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnChange;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * DDL from a source that tracks the schema. It also tells where existing values went, which the host needs to keep them from escaping their
 * filters.
 *
 * @param before the table as it was before the statement; null if it did not exist or was not known
 * @param after the table as the statement left it; without columns if it is gone or not known
 * @param exchangedWith the table with which this one swapped rows, as in EXCHANGE PARTITION, whether that is captured or not
 * @param renamedColumns the new name of each column that the statement renamed, by its old name
 */
public record TrackedDdl(
        Kind kind,
        String sql,
        @Nullable Table renamedTo,
        @Nullable Table before,
        Table after,
        @Nullable Table exchangedWith,
        Map<String, String> renamedColumns)
        implements SchemaChange {
    public TrackedDdl {
        renamedColumns = Map.copyOf(renamedColumns);
    }

    @Override
    public List<ColumnChange> columnChanges() {
        if (before == null || after.columns().isEmpty()) {
            return List.of();
        }
        Map<String, Column> added = new LinkedHashMap<>();
        after.columns().forEach(column -> added.put(column.name(), column));
        List<ColumnChange> changes = new ArrayList<>();
        for (Column old : before.columns()) {
            Column now = added.remove(newNameOf(old.name()));
            if (now == null) {
                changes.add(ColumnChange.dropped(old.name()));
            } else if (isRetyped(old, now) || !now.name().equals(old.name())) {
                changes.add(ColumnChange.changed(old.name(), now.name(), isRetyped(old, now)));
            }
        }
        added.keySet().forEach(name -> changes.add(ColumnChange.added(name)));
        return changes;
    }

    /** Empty for a column that was dropped so that another could take its name. */
    private String newNameOf(String column) {
        return renamedColumns.getOrDefault(column, renamedColumns.containsValue(column) ? "" : column);
    }

    private static boolean isRetyped(Column old, Column now) {
        return !old.declaredType().equals(now.declaredType())
                || !old.charset().equals(now.charset())
                || (now.nullable() && !old.nullable());
    }

    @Override
    public boolean changesKey() {
        return before != null
                && !after.columns().isEmpty()
                && !keyOf(before)
                        .map(this::newNameOf)
                        .collect(Collectors.toSet())
                        .equals(keyOf(after).collect(Collectors.toSet()));
    }

    private static Stream<String> keyOf(Table table) {
        return table.keyNames().stream();
    }
}
