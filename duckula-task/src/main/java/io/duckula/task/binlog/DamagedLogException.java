package io.duckula.task.binlog;

import io.duckula.plugin.FatalException;
import io.duckula.task.BinlogCodes;
import io.duckula.task.position.FilePosition;

/** Bytes that cannot be a binlog. The reader that knows where it is turns this into {@link #at}. */
final class DamagedLogException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** {@code how} continues the sentence "The binlog is damaged: ...". */
    DamagedLogException(String how) {
        super(how);
    }

    DamagedLogException(String how, Throwable cause) {
        super(how, cause);
    }

    FatalException at(FilePosition position) {
        return new FatalException(
                BinlogCodes.DAMAGED,
                "The binlog " + position.file() + " is damaged at offset " + position.offset() + ": " + getMessage()
                        + ".",
                "Nothing from the damaged transaction on was delivered. Read the rest from a sound copy of the file,"
                        + " or from a replica.",
                this);
    }
}
