package io.duckula.format.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;

/** A row with every column present, as a view of its message's bytes. */
final class MessageRow implements Row {
    private final Table table;
    private final byte[] message;

    /** The start and the length of each value in turn. No value starts at 0, so that stands for NULL. */
    private final int[] spans;

    /** All values are NULL until they are set, which ends before the row is handed on. */
    MessageRow(Table table, byte[] message) {
        this.table = table;
        this.message = message;
        this.spans = new int[2 * table.columns().size()];
    }

    void set(int column, int start, int length) {
        spans[2 * column] = start;
        spans[2 * column + 1] = length;
    }

    @Override
    public Table table() {
        return table;
    }

    @Override
    public boolean isPresent(int column) {
        return true;
    }

    @Override
    public boolean hasValue(int column) {
        return spans[2 * column] != 0;
    }

    @Override
    public void writeText(int column, ByteSink sink) {
        sink.write(message, start(column), spans[2 * column + 1]);
    }

    @Override
    public String text(int column) {
        return new String(message, start(column), spans[2 * column + 1], UTF_8);
    }

    private int start(int column) {
        if (!hasValue(column)) {
            throw new IllegalStateException(table.qualifiedName() + "." + table.columnName(column) + " has no value");
        }
        return spans[2 * column];
    }
}
