package io.duckula.task.rows;

import java.util.List;

/** Finds the values in a row image: a bitmap of the NULLs among the logged columns, then the other values. Immutable. */
final class RowLayout {
    /** In place of a value's start. */
    static final int NULL = -1;

    static final int ABSENT = -2;

    /** For each column, the size of its values, or minus the size of their length prefix. */
    private final int[] sizes;

    RowLayout(List<MappedColumn> columns, Codec[] codecs) {
        sizes = new int[codecs.length];
        for (int i = 0; i < sizes.length; i++) {
            int prefixBytes = columns.get(i).storage().prefixBytes();
            sizes[i] = prefixBytes > 0 ? -prefixBytes : codecs[i].size();
        }
    }

    /** Steps over an image, and returns the start and the length of each column's value in turn. */
    int[] scan(ByteCursor in, ColumnSet logged) {
        byte[] bytes = in.array();
        int end = in.end();
        int nullBits = in.skip(Bytes.bitmapSize(logged.count()));
        boolean complete = logged.count() == sizes.length;
        int[] spans = new int[2 * sizes.length];
        int at = in.position();
        int ordinal = 0;
        for (int column = 0; column < sizes.length; column++) {
            if (!complete && !logged.contains(column)) {
                spans[2 * column] = ABSENT;
            } else if (Bytes.bit(bytes, nullBits, ordinal++)) {
                spans[2 * column] = NULL;
            } else {
                int length = sizes[column];
                if (length < 0) {
                    int prefixBytes = -length;
                    length = prefixBytes > end - at ? -1 : (int) Bytes.littleEndian(bytes, at, prefixBytes);
                    at += prefixBytes;
                }
                if (length < 0 || length > end - at) {
                    throw ByteCursor.cutShort();
                }
                spans[2 * column] = at;
                spans[2 * column + 1] = length;
                at += length;
            }
        }
        in.skip((long) at - in.position());
        return spans;
    }
}
