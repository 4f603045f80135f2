package io.duckula.task.rows;

import io.duckula.plugin.FatalException;
import io.duckula.task.BinlogCodes;
import org.jspecify.annotations.Nullable;

/** An event's bytes cannot be read. The thrower does not know the event's position, so whoever does should add it. */
public final class MalformedEventException extends FatalException {
    private static final long serialVersionUID = 1L;

    /** For damage that a whole sentence describes. */
    public MalformedEventException(String problem) {
        this(
                problem,
                "Check the event with mysqlbinlog --verify-binlog-checksum --verbose. If it is damaged, read an intact"
                        + " copy of the binlog, such as a replica's; if it is not, report this as a bug in duckula.",
                null);
    }

    MalformedEventException(String problem, String cure, @Nullable Throwable cause) {
        super(BinlogCodes.INVALID_EVENT, problem, cure, cause);
    }

    static MalformedEventException invalid(String what) {
        return new MalformedEventException("The event holds an invalid " + what + ".");
    }

    /** The same failure, saying which table or column was being read. */
    MalformedEventException in(String place) {
        return new MalformedEventException("Cannot read " + place + ". " + problem(), cure(), this);
    }
}
