package io.duckula.common.source;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.Source;
import io.duckula.common.spec.OfflineSpec;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One task's stream of changes, and its position in it. A method that takes a context writes through that, so its caller holds
 * the task's lock.
 */
public interface TaskStream {
    /** An earlier checkpoint; {@code note} is empty for one that time alone put into the history. */
    record PastPosition(long recordedMillis, Position position, String note) {}

    /** Whether the task can start or read on, good and bad. It changes nothing. */
    List<Finding> check();

    /** The source of one run of the task, which resumes from its checkpoint. */
    Source<?> open(JobContext context);

    /** The checkpoint, or null if the task has never started. */
    @Nullable
    Position position();

    /** Oldest first. */
    List<PastPosition> history();

    /** Whether no server can be read on from the checkpoint, or there is none. */
    boolean isLost();

    /** Whether a failure with this code would come again at every start from the checkpoint, because of what the log holds. */
    boolean isImpassable(String errorCode);

    /** Moves the checkpoint to a position as it was typed, and returns it. Passing over changes is a cause of drift. */
    Position move(String position, JobContext context);

    /** Moves a restored task to the position that its target has last committed. */
    default void moveToCommit(String position, JobContext context) {
        move(position, context);
    }

    /** Empty, without asking a server, if the source keeps no log for the task's sake. */
    default Optional<Retention> retention() {
        return Optional.empty();
    }

    /** Drops what the task has made at its source, before the task is deleted. It throws if that would stay behind. */
    default void release() {}

    /** Empty if the log itself describes the tables, so that nothing is tracked. */
    default Optional<TrackedSchema> trackedSchema() {
        return Optional.empty();
    }

    /** The source of an offline job, which sends log files through this task's rules. A type with {@link LogFiles} overrides it. */
    default Source<?> replay(OfflineSpec job, JobContext context) {
        throw new InvalidInputException(
                "The source of task/" + job.task() + " has no log files to replay.", "Load the target with a dump.");
    }
}
