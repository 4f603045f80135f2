package io.duckula.common.pipeline;

import io.duckula.plugin.change.Change;
import org.jspecify.annotations.Nullable;

/**
 * Where a source puts its changes. One thread calls it. Any method may block for back-pressure, and throws the
 * pipeline's failure once there is one.
 *
 * @param <P> the source's own token for a position from which it can resume
 */
public interface ChangeSink<P> {
    /** Adds a change that keeps about {@code sizeBytes} of memory alive. */
    void emit(Change change, int sizeBytes);

    /** Notes that {@code position} may be checkpointed once everything emitted so far is acknowledged. This is cheap. */
    void reached(P position);

    /** Hands on what has piled up. A source calls this before it waits for input, so that no timer is needed. */
    void flush();

    /** The latest position before which everything is delivered, or null; for a source that cannot wait for a checkpoint. */
    @Nullable
    P acknowledged();
}
