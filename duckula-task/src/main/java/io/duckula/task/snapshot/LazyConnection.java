package io.duckula.task.snapshot;

import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A connection that is opened when needed, and dropped after any failure. One thread calls it; any may close it. */
final class LazyConnection implements AutoCloseable {
    private final ReadServer.Connector connector;
    private final Consumer<ReadServer> setUp;
    private volatile @Nullable ReadServer server;
    private volatile boolean closed;

    LazyConnection(ReadServer.Connector connector, Consumer<ReadServer> setUp) {
        this.connector = connector;
        this.setUp = setUp;
    }

    /** Runs work; once the connection is closed, it throws {@link CancellationException}. */
    <T> T call(Function<ReadServer, T> work) {
        try {
            ReadServer open = server;
            return work.apply(open == null ? connect() : open);
        } catch (RuntimeException failure) {
            disconnect();
            throw closed ? cancelled() : failure;
        }
    }

    private ReadServer connect() {
        if (closed) {
            throw cancelled();
        }
        ReadServer opened = connector.connect();
        server = opened;
        if (closed) {
            throw cancelled();
        }
        setUp.accept(opened);
        return opened;
    }

    private static CancellationException cancelled() {
        return new CancellationException("The connection to the source was closed");
    }

    private void disconnect() {
        ReadServer open = server;
        server = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }
}
