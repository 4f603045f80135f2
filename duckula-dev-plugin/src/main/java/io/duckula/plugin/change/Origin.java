package io.duckula.plugin.change;

import org.jspecify.annotations.Nullable;

/** Where and when the source made a change. Immutable; the changes of one transaction mostly share an instance. */
public interface Origin {
    /** An origin without attributes. */
    static Origin of(long commitTimeMillis, String position, String transactionId) {
        return new PlainOrigin(commitTimeMillis, position, transactionId);
    }

    /** The commit time, in milliseconds since the epoch. Some sources only know whole seconds. */
    long commitTimeMillis();

    /**
     * Opaque text from which the source can be read again without losing anything after this change: the end of the
     * transaction for its last change, and its start for the others. Empty if the change has no position.
     */
    String position();

    /** The transaction's id, for MySQL its GTID; empty if it has none. */
    String transactionId();

    /**
     * A detail that only some sources know, or null. MySQL offers {@code file} and {@code offset} (where the transaction
     * starts), {@code serverId}, and {@code otherGtids} (the executed GTID sets of all other servers). A writer
     * can mark its transactions by also changing a table of the database {@code duckula_markers}, which is never captured:
     * {@code marker} is then that table's name. Later releases may add names.
     */
    default @Nullable String attribute(String name) {
        return null;
    }

    /**
     * What the source did, if the host has read the row again and sends that in place of the source's change; otherwise
     * null. Such a row may arrive as an update or a delete, whatever the source did.
     */
    default @Nullable Operation replacedOperation() {
        return null;
    }
}
