package io.duckula.task.binlog;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.task.BinlogCodes;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.FilePosition;
import io.duckula.task.position.GtidSet;
import io.duckula.task.position.PositionSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.slf4j.LoggerFactory;

/**
 * Looks positions up in a log. It reads the file in question from its start, so that the result is always between two
 * transactions and knows every GTID before it.
 */
public final class Locator {
    /** How to go on when changes are gone for good. */
    public static final String GAP_CURE = "Read from a replica that still has them, or replay archived binlog files."
            + " Otherwise run `duckula resync ID`, which carries on from now and loads the target afresh."
            + " To move on without loading, run `duckula position ID --set now` (for tail: --from now).";

    private static final Duration CLOCK_TOLERANCE = Duration.ofMinutes(1);

    private final Binlog log;
    private final List<FilePosition> ends;

    public Locator(Binlog log) {
        this.log = log;
        this.ends = log.fileEnds();
    }

    /**
     * Finds what a user typed.
     *
     * @throws FatalException if that part of the log is purged
     * @throws InvalidInputException if it never existed
     */
    public BinlogPosition locate(PositionSpec spec) {
        BinlogPosition found;
        if (spec instanceof PositionSpec.Offset offset) {
            found = atOffset(offset.at());
        } else if (spec instanceof PositionSpec.Gtids gtids) {
            found = afterTyped(gtids.text());
        } else if (spec instanceof PositionSpec.Time time) {
            found = atTime(time.instant());
        } else {
            found = spec == PositionSpec.Edge.EARLIEST ? startOf(0) : atEnd();
        }
        // Before a file's first transaction, only the server's mode tells whether GTIDs will identify the position.
        boolean nothingLogged = found.logged().isEmpty() && found.timeMillis() == found.fileStamp() * 1000;
        return log instanceof ServerBinlog server
                        && server.settings().hasGtids()
                        && (nothingLogged || spec == PositionSpec.Edge.NOW)
                ? found.identifiedByGtid()
                : found;
    }

    /** Whether the log has this position, in the very file that was created at {@code fileStamp}. */
    public boolean stillHas(FilePosition position, long fileStamp) {
        int index = indexOf(position.file());
        return index >= 0
                && position.offset() <= ends.get(index).offset()
                && startOf(index).fileStamp() == fileStamp;
    }

    /** Whether a position of this log lies in a file that has been purged. */
    public boolean isPurged(FilePosition position) {
        long number = FilePosition.numberOf(position.file());
        return log.isLive() && number >= 0 && number < FilePosition.numberOf(oldestFile());
    }

    /** Says that a position of this log is purged. */
    public FatalException purged(FilePosition position) {
        return new FatalException(
                BinlogCodes.PURGED,
                "The binlog of " + log + " is purged up to " + oldestFile() + ", so the changes from " + position
                        + " to there are gone.",
                GAP_CURE);
    }

    /**
     * The position from which everything outside {@code passed} is read.
     *
     * @throws FatalException if some of that is purged
     */
    public BinlogPosition after(GtidSet passed) {
        BinlogPosition start = lastFileWhere(candidate -> passed.covers(candidate.logged()));
        if (!passed.covers(start.logged())) {
            throw new FatalException(
                    BinlogCodes.PURGED,
                    "The transactions " + start.logged().minus(passed) + " come after the position, but " + log
                            + (log.isLive() ? " has purged them." : " begin later."),
                    GAP_CURE);
        }
        return readUpTo(
                        start.passing(passed),
                        end(),
                        group -> group.isTransaction() && group.outcome() != Group.Outcome.PASSED)
                .identifiedByGtid();
    }

    private BinlogPosition afterTyped(String text) {
        GtidSet passed = GtidSet.parse(text, startOf(0).logged().isMariaDb());
        if (log instanceof ServerBinlog server) {
            GtidSet unknown = passed.minus(server.executedGtids());
            if (!unknown.isEmpty()) {
                throw new InvalidInputException(
                        log + " has never run the transactions " + unknown + " of the position.",
                        "Give a GTID set of this server, such as an earlier value of its gtid_executed.");
            }
        }
        return after(passed);
    }

    private BinlogPosition atEnd() {
        return readUpTo(log.startOf(end().file()), end(), group -> false).withTime(System.currentTimeMillis());
    }

    private BinlogPosition atOffset(FilePosition wanted) {
        int index = indexOf(wanted.file());
        if (index < 0) {
            throw isPurged(wanted) ? purged(wanted) : noSuchFile(wanted.file());
        }
        BinlogPosition found = readUpTo(
                startOf(index), wanted, group -> log.compare(group.end().at(), wanted) > 0);
        if (found.at().offset() != wanted.offset()) {
            requireEventAt(found.at(), wanted);
            LoggerFactory.getLogger(Locator.class)
                    .info("{} is inside a transaction, so reading starts where that begins, at {}", wanted, found);
        }
        return found;
    }

    private void requireEventAt(FilePosition groupStart, FilePosition wanted) {
        try (EventStream events = log.open(groupStart)) {
            while (events.next() != null && events.file().equals(wanted.file()) && events.offset() <= wanted.offset()) {
                if (events.offset() == wanted.offset()) {
                    return;
                }
            }
        }
        throw new InvalidInputException(
                "No event starts at " + wanted + " in " + log + ".",
                "The nearest place before it is " + groupStart + "; an offset from another server means nothing here.");
    }

    /** Says that a user named a file that the log lacks. */
    public InvalidInputException noSuchFile(String file) {
        return new InvalidInputException(
                "There is no binlog file '" + file + "' in " + log + ".",
                "Name one from " + oldestFile() + " to " + end().file() + ".");
    }

    private BinlogPosition atTime(Instant time) {
        long millis = time.toEpochMilli();
        BinlogPosition start = lastFileWhere(candidate -> (candidate.fileStamp() + 1) * 1000 <= millis);
        if (log.isLive() && time.isAfter(Instant.now().plus(CLOCK_TOLERANCE))) {
            throw new InvalidInputException(
                    "The position " + time + " is in the future.", "Check its time zone, or use now.");
        }
        if (log.isLive() && start.fileStamp() * 1000 > millis && FilePosition.numberOf(oldestFile()) > 1) {
            throw new FatalException(
                    BinlogCodes.PURGED,
                    "The binlog of " + log + " is purged up to " + Instant.ofEpochSecond(start.fileStamp())
                            + ", so the changes from " + time + " to then are gone.",
                    "Start from earliest to get all that is left, or replay archived binlog files.");
        }
        return readUpTo(
                start,
                end(),
                group ->
                        group.isTransaction() && group.end().timeMillis() + (group.wholeSeconds() ? 999 : 0) >= millis);
    }

    /** The start of the first group that {@code stopsBefore} picks, or else the limit. */
    private BinlogPosition readUpTo(BinlogPosition start, FilePosition limit, Predicate<Group> stopsBefore) {
        try (GroupReader reader = log.read(start)) {
            while (log.compare(reader.position().at(), limit) < 0) {
                Group group = reader.next(GroupContent.IGNORED);
                if (group == null) {
                    break;
                }
                if (stopsBefore.test(group)) {
                    return group.start();
                }
            }
            return reader.position();
        }
    }

    /** A binary search; the oldest file if none passes the test. */
    private BinlogPosition lastFileWhere(Predicate<BinlogPosition> test) {
        BinlogPosition best = startOf(0);
        int low = 1;
        int high = ends.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            BinlogPosition candidate = startOf(middle);
            if (test.test(candidate)) {
                best = candidate;
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return best;
    }

    private BinlogPosition startOf(int index) {
        return log.startOf(ends.get(index).file());
    }

    private FilePosition end() {
        return ends.get(ends.size() - 1);
    }

    private String oldestFile() {
        return ends.get(0).file();
    }

    private int indexOf(String file) {
        return ends.stream().map(FilePosition::file).toList().indexOf(file);
    }
}
