package io.duckula.task.rows;

import io.duckula.plugin.FatalException;
import io.duckula.task.BinlogCodes;

/** Rows, or a value that was unpacked, take more than {@link #LIMIT_BYTES}. */
public final class RowTooLargeException extends FatalException {
    /** The largest event that is held in memory: its rows, their text and their messages must fit beside it. */
    public static final long LIMIT_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 5, 1 << 30);

    private static final long serialVersionUID = 1L;

    /** {@code what} starts the sentence, as in "A change of shop.orders". */
    public RowTooLargeException(String what, long bytes) {
        super(
                BinlogCodes.ROW_TOO_LARGE,
                what + " takes " + (bytes >> 20) + " MB, which is too large for this heap.",
                "Raise the job's resources.memory, or run with DUCKULA_JAVA_OPTS=-Xmx" + ((bytes >> 20) + 1) * 6
                        + "m or more.");
    }
}
