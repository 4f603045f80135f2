package io.duckula.plugin.receiver;

import io.duckula.plugin.change.Change;

/** How a target keeps what it is sent, which decides what may write to it at the same time. */
public enum TargetKind {
    /** Every change is appended, as in Kafka. */
    LOG,
    /** A row has one entry and the last write wins, as in Redis. Two jobs must not write one table at once. */
    KEYED,
    /**
     * A row has one entry, and a write with a lower {@link Change#version()} than the entry's is ignored, as in
     * Elasticsearch. This does not hold for a change without a version, or under a rule with {@code versioning} off.
     */
    VERSIONED
}
