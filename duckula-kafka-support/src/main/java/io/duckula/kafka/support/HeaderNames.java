package io.duckula.kafka.support;

/** The record headers that the receiver writes and the consumer reads, whatever the format. */
public final class HeaderNames {
    /** Holds the change's version in decimal digits. */
    public static final String VERSION = "duckula.version";

    /**
     * Followed by a column's name, and without a value: of the two instants that print as this TIMESTAMP when clocks go
     * back, the row has the later.
     */
    public static final String LATER_INSTANT = "duckula.later:";

    private HeaderNames() {}
}
