package io.duckula.common.deadletter;

import io.duckula.plugin.Code;
import org.jspecify.annotations.Nullable;

/**
 * One parked row, or one message that could not be read, as it is stored.
 *
 * @param table {@code database.name}; empty for a message
 * @param key for people to read
 * @param parkedAt an ISO time
 * @param change null for a message
 * @param message null for a row, and for a message that was too large to keep
 * @param code that of the reason; null in a letter as 4.0.0 stored it, whose reason may quote values
 */
public record DeadLetter(
        String table,
        String key,
        String position,
        String reason,
        String parkedAt,
        @Nullable ParkedChange change,
        @Nullable ParkedMessage message,
        @Nullable String code) {
    /** The reason as people are shown it, with its code. */
    public String describeReason() {
        return code == null ? reason : Code.of(code).label(reason);
    }

    /** Its table, key and position, for people. */
    public String name() {
        return (table.isEmpty() ? "record" : table)
                + (key.isEmpty() ? "" : " (" + key + ")")
                + (position.isEmpty() ? "" : " at " + position);
    }
}
