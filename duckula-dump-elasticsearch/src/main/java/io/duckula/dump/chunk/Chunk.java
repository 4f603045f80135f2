package io.duckula.dump.chunk;

import io.duckula.common.mysql.read.SourceTable;
import java.util.List;

/**
 * The rows of a table after one bound and up to the next.
 *
 * @param inOnePiece whether this is a whole table that could not be divided
 */
record Chunk(TableSelection selection, List<String> after, Cursor end, boolean inOnePiece) {
    /** The table's key is no longer the one that a chunk's bounds were taken from. */
    static final class KeyChangedException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    String range(SourceTable table) {
        KeyOrder order = new KeyOrder(table);
        if (!(after.isEmpty() && end.bound().isEmpty()) && !order.signature().equals(end.keyOrder())) {
            throw new KeyChangedException();
        }
        return order.range(after, end.bound(), selection.startId());
    }

    /** The SQL after the range. */
    String tail() {
        return selection.andCondition()
                + (inOnePiece && selection.maxRows() != Long.MAX_VALUE ? " LIMIT " + selection.maxRows() : "");
    }
}
