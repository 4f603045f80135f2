package io.duckula.common.job;

/** Where a job's warnings go. Safe from any thread. */
interface Warnings {
    /** Keeps a warning, in place of any earlier one with this key; returns whether there was none. */
    boolean raise(String key, String message, String cure);

    /** Withdraws a warning, if there is one. */
    void clear(String key);
}
