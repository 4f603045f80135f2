package io.duckula.task.binlog;

import io.duckula.plugin.RetriableException;
import org.jspecify.annotations.Nullable;

/** The events of a log in order, across its files. One thread reads it. */
interface EventStream extends AutoCloseable {
    /**
     * The next event, or null at the end of a log that is not followed.
     *
     * @throws RetriableException if the connection is lost
     * @throws DamagedLogException if the bytes at {@link #offset} are not an event
     */
    @Nullable
    Event next();

    /** The file of the last event. */
    String file();

    /** Where the last event ends. */
    long offset();

    @Override
    void close();
}
