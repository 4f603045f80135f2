package io.duckula.common.source;

import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A session that is opened when needed, and dropped after any failure. One thread calls it; any may close it. */
public final class LazyConnection<S> implements AutoCloseable {
    private final Supplier<S> connect;
    private final Consumer<S> setUp;
    private final Consumer<S> hangUp;
    private volatile @Nullable S session;
    private volatile boolean closed;

    public LazyConnection(Supplier<S> connect, Consumer<S> setUp, Consumer<S> hangUp) {
        this.connect = connect;
        this.setUp = setUp;
        this.hangUp = hangUp;
    }

    /** Runs work; once the connection is closed, it throws {@link CancellationException}. */
    public <T> T call(Function<S, T> work) {
        try {
            S open = session;
            if (open == null) {
                requireOpen();
                open = connect.get();
                session = open;
                requireOpen();
                setUp.accept(open);
            }
            return work.apply(open);
        } catch (RuntimeException failure) {
            disconnect();
            requireOpen();
            throw failure;
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new CancellationException("The connection to the source was closed");
        }
    }

    /** The next call connects anew. */
    public void disconnect() {
        S open = session;
        session = null;
        if (open != null) {
            hangUp.accept(open);
        }
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }
}
