package io.duckula.client;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What readers of every kind have in common. It needs no library. */
final class Parts {
    private static final long FREE_CELLS = 1 << 20;

    private Parts() {}

    /** UTC for the empty name. */
    static ZoneId zone(String name) {
        try {
            return name.isEmpty() ? ZoneOffset.UTC : ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new MalformedMessageException("This JVM does not know the message's time zone " + name + ".", e);
        }
    }

    static Instant commitTime(long time, TimeUnit unit) {
        return Instant.ofEpochMilli(unit.toMillis(time));
    }

    /** Rows and columns are each cheap to claim, but their product is what has to be held in memory. */
    static void checkSize(int rows, int columns, byte[] message) {
        if ((long) rows * columns > FREE_CELLS + message.length) {
            throw new MalformedMessageException("The message claims " + rows + " rows of " + columns
                    + " columns, which is too many for its " + message.length + " bytes.");
        }
    }

    /** A table that is only named, as for DDL. */
    static EventTable table(String database, String name) {
        return new PlainEventTable(database, name, List.of(), List.of(), ZoneOffset.UTC);
    }
}
