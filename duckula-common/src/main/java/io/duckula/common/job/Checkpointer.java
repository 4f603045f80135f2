package io.duckula.common.job;

import io.duckula.common.pipeline.Pipeline;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Has a source store its acknowledged mark, one call at a time, and knows how far that has come. */
final class Checkpointer<M> {
    private final Source<M> source;
    private final Pipeline<M> pipeline;
    private volatile @Nullable M stored;
    private boolean ended;

    Checkpointer(Source<M> source, Pipeline<M> pipeline) {
        this.source = source;
        this.pipeline = pipeline;
    }

    synchronized void storeIfAdvanced() {
        if (!ended && !Objects.equals(pipeline.acknowledged(), stored)) {
            store();
        }
    }

    /** Stores the mark once more, and ends the periodic checkpoints, so that none meets a closed source. */
    synchronized void storeLast() {
        ended = true;
        store();
    }

    private void store() {
        M mark = pipeline.acknowledged();
        if (mark != null) {
            source.checkpoint(mark);
            stored = mark;
        }
    }

    /** The position is the one that a restart would resume from, while the lag is that of delivery. */
    Source.Progress progress() {
        Source.Progress resumable = source.progress(stored);
        return new Source.Progress(
                resumable.position(), source.progress(pipeline.acknowledged()).lagMs(), resumable.completion());
    }
}
