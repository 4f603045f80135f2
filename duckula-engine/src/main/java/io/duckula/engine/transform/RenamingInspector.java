package io.duckula.engine.transform;

import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Inspector;
import org.jspecify.annotations.Nullable;

/** Lets a target be asked about tables as the source has them, although their rows are sent with renamed columns. Rows come as they are sent. */
public final class RenamingInspector extends ForwardingInspector {
    private final ColumnNames names;

    public RenamingInspector(Inspector target, ColumnNames names) {
        super(target);
        this.names = names;
    }

    /** Null if the target is. */
    public static @Nullable Inspector around(@Nullable Inspector target, ColumnNames names) {
        return target == null ? null : new RenamingInspector(target, names);
    }

    @Override
    protected Table outward(Table table) {
        return names.asSent(table);
    }

    @Override
    public @Nullable Row keyOf(Entry entry, Table table) {
        Row key = target.keyOf(entry, names.asSent(table));
        return key == null || !names.changes(table) ? key : ColumnNames.withTable(key, table);
    }
}
