package io.duckula.common.deadletter;

import io.duckula.plugin.change.Change;

/** Keeps what a job's filters hide from its target out of its dead letters too. */
public interface DeadLetterMasking {
    /** For a job that hides nothing. */
    DeadLetterMasking NONE = new DeadLetterMasking() {};

    /** What may be stored of a change as the source gave it. */
    default ParkedChange of(Change change) {
        return ParkedChange.of(change, null);
    }

    /** What may be stored of a change that was parked earlier, perhaps under other filters. */
    default ParkedChange of(ParkedChange change) {
        return change;
    }

    /** What may be stored of a message that cannot be read, and so cannot be masked. */
    default ParkedMessage of(ParkedMessage message) {
        return message;
    }
}
