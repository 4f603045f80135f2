package io.duckula.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One change of one row or table, whichever format carried it. Immutable. */
public interface Event {
    /** What an event does. */
    enum Operation {
        /** A new row, in {@link Event#after()}. */
        INSERT,
        /** A changed row, in {@link Event#after()} and, unless the writer left it out, {@link Event#before()}. */
        UPDATE,
        /** A removed row, in {@link Event#before()}. */
        DELETE,
        /** A dumped row, in {@link Event#after()}. The protobuf formats send these as {@link #INSERT}. */
        READ,
        /** A change of the table's definition, in {@link Event#ddl()}. */
        DDL
    }

    /** Returns what the event does. */
    Operation operation();

    /** Returns the table, as far as the message describes it. */
    EventTable table();

    /** Returns the row before the change, or null if there is none. */
    @Nullable
    EventRow before();

    /** Returns the row after the change, or null if there is none. */
    @Nullable
    EventRow after();

    /**
     * Returns the new row, or the old one for a delete.
     *
     * @throws IllegalStateException for {@link Operation#DDL}
     */
    default EventRow row() {
        EventRow after = after();
        EventRow row = after != null ? after : before();
        if (row == null) {
            throw new IllegalStateException("A DDL event has no row");
        }
        return row;
    }

    /** Returns the statement of a {@link Operation#DDL} event, or null for any other. */
    @Nullable
    Ddl ddl();

    /** Returns when the source committed the change. The protobuf formats keep whole seconds. */
    Instant commitTime();

    /** Returns the position that {@code --from} takes to carry on from here; empty if the format has none. */
    String position();

    /** Returns the GTID of the transaction; empty if it has none. */
    String gtid();

    /** Returns whether the row may be out of date or incomplete, so that it should be fetched from the source. */
    boolean needsLookup();
}
