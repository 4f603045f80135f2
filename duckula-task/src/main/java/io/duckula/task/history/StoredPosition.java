package io.duckula.task.history;

import io.duckula.common.source.Position;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.FilePosition;
import io.duckula.task.position.GtidSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@link BinlogPosition} on a named server, in its stored form.
 *
 * @param server the server's identity
 */
public record StoredPosition(
        String server,
        String file,
        long offset,
        long fileStamp,
        boolean mariaDb,
        String gtids,
        @Nullable String ahead,
        boolean byGtid,
        long timeMillis)
        implements Position {

    public static StoredPosition of(String server, BinlogPosition position) {
        return new StoredPosition(
                server,
                position.at().file(),
                position.at().offset(),
                position.fileStamp(),
                position.logged().isMariaDb(),
                position.logged().toString(),
                Objects.toString(position.ahead(), null),
                position.byGtid(),
                position.timeMillis());
    }

    public BinlogPosition inLog() {
        return new BinlogPosition(
                at(),
                fileStamp,
                GtidSet.parse(gtids, mariaDb),
                ahead == null ? null : GtidSet.parse(ahead, mariaDb),
                byGtid,
                timeMillis);
    }

    public FilePosition at() {
        return new FilePosition(file, offset);
    }

    /** Whether both are the same position, whenever each was reached. */
    boolean isSameAs(StoredPosition other) {
        return server.equals(other.server) && at().equals(other.at()) && fileStamp == other.fileStamp;
    }

    @Override
    public String text() {
        return at().toString();
    }

    @Override
    public @Nullable String transactionIds() {
        return byGtid ? inLog().passed().toString() : null;
    }

    @Override
    public boolean isAtOrBefore(Position position) {
        StoredPosition other = (StoredPosition) position;
        if (!server.equals(other.server)) {
            return byGtid && other.byGtid && other.inLog().passed().covers(inLog().passed());
        }
        // After a reset of the log, names and offsets start over, while the times of the files go on.
        return file.equals(other.file)
                ? fileStamp == other.fileStamp && offset <= other.offset
                : fileStamp <= other.fileStamp && at().compareTo(other.at()) < 0;
    }
}
