package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The after image of a partial update, with the text of the JSON columns that were logged as diffs. Immutable. */
record PatchedRow(BinlogRow logged, Map<Integer, byte[]> patched) implements Row {

    PatchedRow {
        patched = Map.copyOf(patched);
    }

    @Override
    public Table table() {
        return logged.table();
    }

    @Override
    public boolean isPresent(int column) {
        return logged.isPresent(column);
    }

    @Override
    public boolean hasValue(int column) {
        return logged.hasValue(column);
    }

    @Override
    public void writeText(int column, ByteSink sink) {
        byte[] text = patched.get(column);
        if (text == null) {
            logged.writeText(column, sink);
        } else {
            sink.write(text);
        }
    }

    @Override
    public byte[] bytes(int column) {
        return patched.containsKey(column) ? Row.super.bytes(column) : logged.bytes(column);
    }

    @Override
    public long longValue(int column) {
        return patched.containsKey(column) ? Row.super.longValue(column) : logged.longValue(column);
    }

    @Override
    public double doubleValue(int column) {
        return patched.containsKey(column) ? Row.super.doubleValue(column) : logged.doubleValue(column);
    }

    @Override
    public @Nullable Instant instant(int column) {
        return logged.instant(column);
    }

    @Override
    public @Nullable String exactLiteral(int column) {
        return patched.containsKey(column) ? null : logged.exactLiteral(column);
    }

    @Override
    public boolean sameValue(int column, Row other) {
        return patched.containsKey(column) ? Row.super.sameValue(column, other) : logged.sameValue(column, other);
    }

    /** The logged image behind a patched row, if the column was not patched; otherwise the row itself. */
    static Row holderOf(int column, Row row) {
        return row instanceof PatchedRow that && !that.patched.containsKey(column) ? that.logged : row;
    }
}
