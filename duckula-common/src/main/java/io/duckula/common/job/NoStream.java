package io.duckula.common.job;

import io.duckula.common.Backoff;
import io.duckula.common.pipeline.ChangeSink;
import org.jspecify.annotations.Nullable;

/** The source of a run that only carries out requests. Nothing is on its way, so every read counts as passed. */
public final class NoStream implements Source<Boolean> {
    private final Runnable preparation;
    private final Backoff idling = new Backoff();

    /** {@code preparation} is what {@link #prepare} does. */
    public NoStream(Runnable preparation) {
        this.preparation = preparation;
    }

    @Override
    public void prepare() {
        preparation.run();
    }

    @Override
    public void run(ChangeSink<Boolean> sink) {
        sink.reached(true);
        do {
            sink.flush();
        } while (idling.pause());
    }

    @Override
    public long versionAt(Boolean position) {
        return Long.MAX_VALUE;
    }

    @Override
    public void stop() {
        idling.stop();
    }

    @Override
    public void checkpoint(Boolean acknowledged) {}

    @Override
    public Progress progress(@Nullable Boolean acknowledged) {
        return new Progress(null, null);
    }

    @Override
    public void close() {}
}
