package io.duckula.task.position;

import io.duckula.plugin.InvalidInputException;

/** The transactions that a server has logged, or a reader has passed. Immutable; it prints as the server prints it. */
public sealed interface GtidSet permits MysqlGtidSet, MariaGtidSet {
    /** The set of no transactions. */
    static GtidSet empty(boolean mariaDb) {
        return parse("", mariaDb);
    }

    /**
     * Reads a set in the given server's notation.
     *
     * @throws InvalidInputException if it is not one
     */
    static GtidSet parse(String text, boolean mariaDb) {
        return mariaDb ? MariaGtidSet.parse(text) : MysqlGtidSet.parse(text);
    }

    default boolean isMariaDb() {
        return this instanceof MariaGtidSet;
    }

    boolean isEmpty();

    boolean contains(Gtid gtid);

    /** Whether a reader at this set has passed everything in the other. */
    boolean covers(GtidSet other);

    /** Whether a server whose whole state is this set has the very transactions of the other, not just as many. */
    default boolean holds(GtidSet other) {
        return covers(other);
    }

    GtidSet plus(Gtid gtid);

    GtidSet plus(GtidSet other);

    /** What this set has and the other does not hold, for messages. */
    GtidSet minus(GtidSet other);

    /** The part of this set that other servers than the given transaction's wrote. */
    GtidSet withoutSourceOf(Gtid gtid);
}
