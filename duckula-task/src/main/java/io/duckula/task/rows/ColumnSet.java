package io.duckula.task.rows;

/** The columns that an event's images carry, as a view of its bitmap. */
final class ColumnSet {
    private final byte[] bytes;
    private final int at;
    private final int count;

    ColumnSet(ByteCursor in, int columns) {
        bytes = in.array();
        at = in.skip(Bytes.bitmapSize(columns));
        count = countBelow(columns);
    }

    boolean contains(int column) {
        return Bytes.bit(bytes, at, column);
    }

    int count() {
        return count;
    }

    /** How many of the first {@code columns} columns it has. */
    int countBelow(int columns) {
        int found = 0;
        for (int done = 0; done < columns; done += 8) {
            int mask = (1 << Math.min(columns - done, 8)) - 1;
            found += Integer.bitCount(bytes[at + done / 8] & mask);
        }
        return found;
    }
}
