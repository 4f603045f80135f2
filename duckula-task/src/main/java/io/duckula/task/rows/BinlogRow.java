package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A row image as a view of its event's bytes. A value is decoded each time it is read. Immutable. */
final class BinlogRow implements Row {
    private static final int LARGE_VALUE_BYTES = 1 << 19;
    private static final int OTHER_TEXT_BYTES = 1 << 15;

    private final Table table;
    private final Codec[] codecs;
    private final byte[] bytes;
    private final int[] spans;

    /** @param spans as {@link RowLayout#scan} returns them */
    BinlogRow(Table table, Codec[] codecs, byte[] bytes, int[] spans) {
        this.table = table;
        this.codecs = codecs;
        this.bytes = bytes;
        this.spans = spans;
    }

    @Override
    public Table table() {
        return table;
    }

    @Override
    public boolean isPresent(int column) {
        return spans[2 * column] != RowLayout.ABSENT;
    }

    @Override
    public boolean hasValue(int column) {
        return spans[2 * column] >= 0;
    }

    @Override
    public void writeText(int column, ByteSink sink) {
        if (length(column) > LARGE_VALUE_BYTES && sink.size() > 0) {
            // A buffer that grows is held twice meanwhile. So a message gets room at once for the whole event as
            // Base64, and no more: the sink adds a quarter to what it is asked for.
            sink.reserve(Math.max(0, bytes.length / 15 * 16 + OTHER_TEXT_BYTES - sink.size()));
        }
        try {
            codecs[column].writeText(bytes, start(column), length(column), sink);
        } catch (MalformedEventException e) {
            throw e.in(describe(column));
        }
    }

    @Override
    public byte[] bytes(int column) {
        try {
            return codecs[column].bytes(bytes, start(column), length(column));
        } catch (MalformedEventException e) {
            throw e.in(describe(column));
        }
    }

    @Override
    public long longValue(int column) {
        try {
            return codecs[column].longValue(bytes, start(column), length(column));
        } catch (MalformedEventException e) {
            throw e.in(describe(column));
        }
    }

    @Override
    public double doubleValue(int column) {
        try {
            return codecs[column].doubleValue(bytes, start(column), length(column));
        } catch (MalformedEventException e) {
            throw e.in(describe(column));
        }
    }

    @Override
    public @Nullable Instant instant(int column) {
        try {
            return codecs[column].instant(bytes, start(column), length(column));
        } catch (MalformedEventException e) {
            throw e.in(describe(column));
        }
    }

    @Override
    public @Nullable String exactLiteral(int column) {
        try {
            return codecs[column].exactLiteral(bytes, start(column), length(column));
        } catch (MalformedEventException e) {
            throw e.in(describe(column));
        }
    }

    @Override
    public boolean sameValue(int column, Row other) {
        // Only rows of one decoder are sure to store a value the same way.
        if (!(PatchedRow.holderOf(column, other) instanceof BinlogRow that) || codecs != that.codecs) {
            return Row.super.sameValue(column, other);
        }
        int start = spans[2 * column];
        int otherStart = that.spans[2 * column];
        if (start < 0 || otherStart < 0) {
            return start == otherStart;
        }
        return Arrays.equals(
                        bytes, start, start + length(column), that.bytes, otherStart, otherStart + that.length(column))
                || (!codecs[column].isCanonical() && Row.super.sameValue(column, other));
    }

    /** A cursor on a value's stored bytes. */
    ByteCursor stored(int column) {
        return new ByteCursor(bytes, start(column), start(column) + length(column));
    }

    private int start(int column) {
        int start = spans[2 * column];
        if (start < 0) {
            throw new IllegalStateException("There is no value in " + describe(column));
        }
        return start;
    }

    private int length(int column) {
        return spans[2 * column + 1];
    }

    private String describe(int column) {
        return "column " + table.columnName(column) + " of " + table.qualifiedName();
    }
}
