package io.duckula.task.capture;

import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.FilePosition;
import io.duckula.task.position.GtidSet;
import io.duckula.task.position.MysqlGtidSet;

/**
 * Turns positions into versions: a base, plus the progress through the server's log.
 *
 * <p>A transaction owns the versions from that of its start up to that of its end. Its changes take the odd ones in
 * turn, which leaves the even one below each for the removal when a row moves. The last version of the range is kept for
 * reads that saw the transaction. Changes beyond the room share the even version before that one, so versions never fall.
 *
 * @param base even
 * @param byGtid whether progress is the number of logged GTIDs; otherwise it is the file's number and the offset
 */
public record VersionScale(long base, boolean byGtid) {
    /** The versions between two binlog files; also more than a reader can have in flight. */
    public static final long FILE_SPAN = 1L << 37;

    private static final long TRANSACTION_SPAN = 1L << 20;
    private static final long BYTE_SPAN = 1L << 6;

    /** The progress at a place; {@code logged} is every GTID before it. */
    public long progress(FilePosition at, GtidSet logged) {
        if (byGtid && logged instanceof MysqlGtidSet set) {
            return Math.multiplyExact(set.size(), TRANSACTION_SPAN);
        }
        return Math.multiplyExact(FilePosition.numberOf(at.file()), FILE_SPAN)
                + Math.min(at.offset() * BYTE_SPAN, FILE_SPAN - 2);
    }

    /** The first version after a position. */
    public long at(BinlogPosition position) {
        return Math.addExact(base, progress(position.at(), position.logged()));
    }

    /** The version of the change with this index, from 0, in the transaction that owns {@code floor} up to {@code ceiling}. */
    static long ofChange(long floor, long ceiling, long index) {
        return Math.max(floor, Math.min(floor + 2 * index + 1, ceiling - 2));
    }
}
