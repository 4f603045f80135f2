package io.duckula.dump;

import io.duckula.common.source.read.SnapshotRow;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;

/** Any row, as a read of the source gives it. */
public record SizedRow(Row values) implements SnapshotRow {
    @Override
    public int sizeBytes() {
        return 100;
    }

    @Override
    public Table table() {
        return values.table();
    }

    @Override
    public boolean isPresent(int column) {
        return true;
    }

    @Override
    public boolean hasValue(int column) {
        return values.hasValue(column);
    }

    @Override
    public void writeText(int column, ByteSink sink) {
        values.writeText(column, sink);
    }
}
