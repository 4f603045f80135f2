package io.duckula.engine.repair;

import io.duckula.dump.repair.Pacing;
import org.jspecify.annotations.Nullable;

/**
 * What the runs of a job in one process do. A task merges rows into its stream. A consumer has no log to merge into, so it
 * stops reading for each request. A command that finds the job not running carries out its own request alone. Safe from any
 * thread.
 */
public final class RunMode {
    private final Pacing pacing = new Pacing();
    private final @Nullable Runnable onCommandDone;
    private volatile @Nullable String request;

    private RunMode(@Nullable String request, @Nullable Runnable onCommandDone) {
        this.request = request;
        this.onCommandDone = onCommandDone;
    }

    /** For the process that runs the job. */
    public static RunMode streaming() {
        return new RunMode(null, null);
    }

    /** For a command, which {@code onDone} stops once its request has ended. */
    public static RunMode command(String request, Runnable onDone) {
        return new RunMode(request, onDone);
    }

    /** The id of the one request that is carried out without a stream; null while the job streams. */
    public @Nullable String request() {
        return request;
    }

    public boolean isCommand() {
        return onCommandDone != null;
    }

    Pacing pacing() {
        return pacing;
    }

    void stopStreamingFor(String id) {
        request = id;
    }

    void requestEnded() {
        if (onCommandDone == null) {
            request = null;
        } else {
            onCommandDone.run();
        }
    }
}
