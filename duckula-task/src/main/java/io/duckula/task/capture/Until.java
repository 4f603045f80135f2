package io.duckula.task.capture;

import io.duckula.plugin.InvalidInputException;
import io.duckula.task.binlog.Binlog;
import io.duckula.task.binlog.Group;
import io.duckula.task.binlog.Locator;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.FilePosition;
import io.duckula.task.position.GtidSet;
import io.duckula.task.position.PositionSpec;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Where reading ends. A transaction is delivered whole or not at all. */
public interface Until {
    /** Reading ends only with the log. */
    Until NEVER = position -> false;

    /** Whether nothing after this position is wanted. */
    boolean isReachedAt(BinlogPosition position);

    /** Whether this group lies beyond the end, and with it all later ones. */
    default boolean excludes(Group group) {
        return false;
    }

    /** Fixes what a user typed against a log; null is {@link #NEVER}. */
    static Until of(@Nullable PositionSpec spec, Binlog log) {
        if (spec == null) {
            return NEVER;
        }
        if (spec instanceof PositionSpec.Gtids gtids) {
            GtidSet last = GtidSet.parse(
                    gtids.text(), log.startOf(log.end().file()).logged().isMariaDb());
            return position -> position.logged().covers(last);
        }
        if (spec instanceof PositionSpec.Time time) {
            return new AtTime(time.instant().toEpochMilli());
        }
        if (spec == PositionSpec.Edge.EARLIEST) {
            throw new InvalidInputException(
                    "Reading cannot end at 'earliest'.", "End it at now, an offset, a GTID set or a time.");
        }
        FilePosition end = log.end();
        FilePosition limit = spec instanceof PositionSpec.Offset offset ? offset.at() : end;
        boolean yetToCome = log.isLive()
                && limit.file().startsWith(end.file().replaceFirst("[0-9]+$", ""))
                && limit.compareTo(end) > 0;
        if (!yetToCome && log.fileEnds().stream().noneMatch(file -> file.file().equals(limit.file()))) {
            throw new Locator(log).noSuchFile(limit.file());
        }
        return new AtOffset(limit, log);
    }

    /** Ends with the last transaction that ends at or before an offset. */
    record AtOffset(FilePosition limit, Comparator<FilePosition> order) implements Until {
        @Override
        public boolean isReachedAt(BinlogPosition position) {
            return order.compare(position.at(), limit) >= 0;
        }

        @Override
        public boolean excludes(Group group) {
            return order.compare(group.end().at(), limit) > 0;
        }
    }

    /** Ends before the first transaction that was committed after a time, or when the log is idle after it. */
    record AtTime(long millis) implements Until {
        @Override
        public boolean isReachedAt(BinlogPosition position) {
            return false;
        }

        @Override
        public boolean excludes(Group group) {
            return group.outcome() != Group.Outcome.BOOKKEEPING && group.end().timeMillis() > millis;
        }
    }
}
