package io.duckula.task.ddl;

/** What CREATE does when the name is taken. */
enum Existing {
    /** It fails, so a logged statement proves that the name was free. */
    REFUSE,
    /** IF NOT EXISTS. */
    KEEP,
    /** OR REPLACE. */
    REPLACE
}
