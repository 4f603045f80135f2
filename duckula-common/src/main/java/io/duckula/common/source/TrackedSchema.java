package io.duckula.common.source;

import io.duckula.common.job.JobContext;
import io.duckula.common.source.catalog.Catalog;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.catalog.TrackedTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The definitions of tables that a task stores with its checkpoint, since its source's log does not carry them. */
public interface TrackedSchema {
    /** What one step of the history did to the captured tables; it may have touched none. */
    record Version(long recordedMillis, Position position, List<TrackedTable> defined, List<TableName> dropped) {}

    /** All tables as of the checkpoint, or null if the task has never started. */
    @Nullable
    Catalog catalog();

    /** The captured tables as of the checkpoint. */
    List<TrackedTable> tables();

    /** Oldest first. */
    List<Version> versions();

    /** Takes the definitions from the server again, under the task's lock. It returns the checkpoint, which stays. */
    Position refresh(JobContext context);
}
