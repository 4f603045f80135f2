package io.duckula.common.source;

import org.jspecify.annotations.Nullable;

/** A position in a source's log, between two transactions. Immutable. */
public interface Position {
    /** The position as users see and type it. */
    String text();

    /** The ids of all transactions before it, as users may type them too; null if the source has none. They outlast a failover. */
    @Nullable
    String transactionIds();

    /** The identity of the server whose log it is in. */
    String server();

    /** Whether a reader at another position of the same source has certainly passed this one. */
    boolean isAtOrBefore(Position other);
}
