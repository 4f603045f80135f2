package io.duckula.task.position;

import org.jspecify.annotations.Nullable;

/**
 * A position between two transactions in one server's binlog, with all that is needed to read on from it.
 *
 * @param fileStamp when the file was created, in seconds; it tells the file from a namesake after the log was reset
 * @param logged every GTID that the log holds before this position, counted from the file's own header
 * @param ahead GTIDs to pass over, because they were delivered from a log that had them in another order; null once
 *     {@code logged} covers them
 * @param byGtid whether the last transaction had a GTID, so that the sets identify this position on other servers too
 * @param timeMillis the last transaction's commit time, or a later time at which the log had nothing more
 */
public record BinlogPosition(
        FilePosition at,
        long fileStamp,
        GtidSet logged,
        @Nullable GtidSet ahead,
        boolean byGtid,
        long timeMillis) {

    /** Every GTID that a reader at this position is done with. */
    public GtidSet passed() {
        return ahead == null ? logged : logged.plus(ahead);
    }

    public BinlogPosition withTime(long newTimeMillis) {
        return new BinlogPosition(at, fileStamp, logged, ahead, byGtid, newTimeMillis);
    }

    public BinlogPosition identifiedByGtid() {
        return new BinlogPosition(at, fileStamp, logged, ahead, true, timeMillis);
    }

    /** This position, for a reader that must also pass over the given transactions. */
    public BinlogPosition passing(GtidSet done) {
        return new BinlogPosition(at, fileStamp, logged, logged.covers(done) ? null : done, byGtid, timeMillis);
    }

    @Override
    public String toString() {
        return at.toString();
    }
}
