package io.duckula.task.history;

import io.duckula.task.position.GtidSet;
import io.duckula.task.position.LogOffset;
import io.duckula.task.position.LogPosition;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@link LogPosition} on a named server, in its stored form.
 *
 * @param server the server's identity
 */
public record Place(
        String server,
        String file,
        long offset,
        long fileStamp,
        boolean mariaDb,
        String gtids,
        @Nullable String ahead,
        boolean byGtid,
        long timeMillis) {

    public static Place of(String server, LogPosition position) {
        return new Place(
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

    public LogPosition position() {
        return new LogPosition(
                at(),
                fileStamp,
                GtidSet.parse(gtids, mariaDb),
                ahead == null ? null : GtidSet.parse(ahead, mariaDb),
                byGtid,
                timeMillis);
    }

    public LogOffset at() {
        return new LogOffset(file, offset);
    }

    /** Whether both are the same place, whenever each was reached. */
    boolean isSameAs(Place other) {
        return server.equals(other.server) && at().equals(other.at()) && fileStamp == other.fileStamp;
    }

    /** Whether a reader at {@code other} has certainly passed this place. */
    public boolean isAtOrBefore(Place other) {
        if (!server.equals(other.server)) {
            return byGtid
                    && other.byGtid
                    && other.position().passed().covers(position().passed());
        }
        // After a reset of the log, names and offsets start over, while the times of the files go on.
        return file.equals(other.file)
                ? fileStamp == other.fileStamp && offset <= other.offset
                : fileStamp <= other.fileStamp && at().compareTo(other.at()) < 0;
    }
}
