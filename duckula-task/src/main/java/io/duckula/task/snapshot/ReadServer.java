package io.duckula.task.snapshot;

import io.duckula.task.connection.MysqlSession;
import io.duckula.task.connection.ServerVersion;

/** A connection to the server whose binlog the instance's versions are counted in. One thread uses it. */
public interface ReadServer extends AutoCloseable {
    /** Opens connections to one source. Safe from any thread. */
    @FunctionalInterface
    interface Connector {
        ReadServer connect();
    }

    MysqlSession session();

    ServerVersion version();

    /** Waits until all that the log holds now is visible to queries; false, at once, if this server cannot tell. */
    boolean awaitVisible();

    /** Takes the log's end, and waits as {@link #awaitVisible} does. */
    ReadPosition position();

    /** Disconnects; safe from any thread. */
    @Override
    void close();
}
