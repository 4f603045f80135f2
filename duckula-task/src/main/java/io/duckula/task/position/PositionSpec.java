package io.duckula.task.position;

import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.time.Instant;
import java.time.ZoneId;

/** A position as a user types it, before it is looked up in a log. */
public sealed interface PositionSpec {
    /** One end of the log. */
    enum Edge implements PositionSpec {
        EARLIEST,
        NOW
    }

    /** {@code FILE:OFFSET}. */
    record Offset(FilePosition at) implements PositionSpec {}

    /** The position after these transactions. It stays text, since the server decides the notation. */
    record Gtids(String text) implements PositionSpec {}

    /** Where a dump began. Only a job can look it up, since that is kept in ZooKeeper. */
    record Dump(String id) implements PositionSpec {}

    /** A commit time. */
    record Time(Instant instant) implements PositionSpec {}

    /**
     * Reads a position; a time without an offset is in {@code zone}.
     *
     * @throws InvalidInputException if it is none, or is ambiguous
     */
    static PositionSpec parse(String text, ZoneId zone) {
        return PositionSyntax.parse(UserInput.ascii(UserInput.unquote(text)), zone);
    }
}
