package io.duckula.task.source;

import io.duckula.common.job.JobContext;
import io.duckula.common.request.Cause;
import io.duckula.task.history.StoredPosition;

/**
 * Remembers which server is known to hold every change that a task has sent. A checkpoint trails those changes, so after a
 * crash it cannot show that a promoted replica has them. Safe from any thread.
 */
record SentChanges(JobContext context) {
    private static final String NOTE = "mysql.sentChangesAreOn";
    private static final String IN_CHECKPOINT = "checkpoint";

    /** Call it before anything is sent from a server that has been found to hold all that was sent before. */
    void areOn(String server) {
        context.remember(NOTE, server);
    }

    /** Says that the run has ended with nothing sent after its checkpoint. */
    void areInCheckpoint() {
        context.remember(NOTE, IN_CHECKPOINT);
    }

    /** Raises a cause if the last run may have sent changes that this other server never got. */
    void judgeFailover(StoredPosition checkpoint, String server) {
        String known = context.recall(NOTE);
        // 4.0.0 left no note.
        if (known != null
                && !server.equals(checkpoint.server())
                && !server.equals(known)
                && !IN_CHECKPOINT.equals(known)) {
            context.drifted(Cause.ofAll(
                    "failover",
                    "The source failed over while the task was down. Changes that it had sent after "
                            + checkpoint.text() + " may be missing in the new server.",
                    "Run `duckula resync ID`."));
        }
    }
}
