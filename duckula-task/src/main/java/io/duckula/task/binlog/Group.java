package io.duckula.task.binlog;

import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.Gtid;
import org.jspecify.annotations.Nullable;

/**
 * One step through a log: the events of a transaction, or what lies between two.
 *
 * @param xid the XA transaction that was prepared or decided; otherwise empty
 * @param wholeSeconds whether the commit time, which {@code end} holds, was logged without its fraction
 */
public record Group(
        Outcome outcome,
        BinlogPosition start,
        BinlogPosition end,
        @Nullable Gtid gtid,
        long serverId,
        String xid,
        boolean wholeSeconds) {

    /** How a group ends. */
    public enum Outcome {
        COMMITTED,
        ROLLED_BACK,
        /** An XA transaction's rows, whose commit or rollback comes in a later group. */
        PREPARED,
        XA_COMMITTED,
        XA_ROLLED_BACK,
        /** A transaction that the position said to pass over. */
        PASSED,
        /** No transaction: the head or the tail of a file. */
        BOOKKEEPING,
        /** No transaction: the server has nothing more to send. */
        IDLE
    }

    public boolean isTransaction() {
        return outcome != Outcome.BOOKKEEPING && outcome != Outcome.IDLE;
    }
}
