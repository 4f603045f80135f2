package io.duckula.plugin.change;

import io.duckula.plugin.ByteSink;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

final class TextRow implements Row {
    private final Table table;
    private final @Nullable String[] values;
    private final BitSet absent;

    TextRow(Table table, @Nullable String[] values, BitSet absent) {
        if (values.length != table.columns().size()) {
            throw new IllegalArgumentException(values.length + " values for the "
                    + table.columns().size() + " columns of " + table.qualifiedName());
        }
        this.table = table;
        this.values = values.clone();
        this.absent = (BitSet) absent.clone();
    }

    @Override
    public Table table() {
        return table;
    }

    @Override
    public boolean isPresent(int column) {
        return !absent.get(column);
    }

    @Override
    public boolean hasValue(int column) {
        return values[column] != null && isPresent(column);
    }

    @Override
    public void writeText(int column, ByteSink sink) {
        sink.writeUtf8(text(column));
    }

    @Override
    public String text(int column) {
        String value = values[column];
        if (value == null || !isPresent(column)) {
            throw new IllegalStateException(table.qualifiedName() + "." + table.columnName(column) + " has no value");
        }
        return value;
    }

    @Override
    public String toString() {
        return table.qualifiedName() + Arrays.toString(values);
    }
}
