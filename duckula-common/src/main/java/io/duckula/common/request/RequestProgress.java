package io.duckula.common.request;

import com.fasterxml.jackson.annotation.JsonValue;
import io.duckula.common.source.read.ScanPosition;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How far a request has come. All before this point is in the target for good.
 *
 * @param feed counts the instances that are done, of a job that has rows of several
 * @param cursor where the reading of rows goes on; null before the first chunk
 * @param table the one that is being worked on; empty if none is
 * @param rows those that were written
 * @param done the rows or entries that this step has passed
 * @param estimate the source's rough count of all rows; 0 if it has none
 * @param perSecond how fast {@code done} has lately risen
 */
public record RequestProgress(
        int feed,
        Step step,
        @Nullable ScanPosition cursor,
        String table,
        long rows,
        long done,
        long estimate,
        long perSecond) {
    public static final RequestProgress START = new RequestProgress(0, Step.WRITING, null, "", 0, 0, 0, 0);

    public static final RequestProgress BEHIND = new RequestProgress(0, Step.WAITING, null, "", 0, 0, 0, 0);

    /** The steps, in order. A request leaves out those that it does not need. */
    public enum Step {
        /** A consumer has yet to deliver what its topic held at the cause. */
        WAITING,
        WRITING,
        COMPARING,
        /** The target is searched for entries that have no row. */
        SCANNING;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
