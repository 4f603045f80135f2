package io.duckula.jdbc;

import java.util.Locale;

/** The part that a server plays when two feed each other. See {@link ActiveActive}. */
enum Side {
    LEADER,
    FOLLOWER;

    /** The name of the table that marks what duckula writes to a server of this side. */
    String marker() {
        return name().toLowerCase(Locale.ROOT);
    }
}
