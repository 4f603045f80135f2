package io.duckula.dump.chunk;

import io.duckula.common.source.read.SnapshotRow;
import io.duckula.common.source.read.TableRequest;
import java.time.Instant;
import java.util.List;

/**
 * Rows of one read, few enough to hold in memory.
 *
 * @param request asks for the same columns again
 * @param version that of the read
 * @param readAt a moment before {@code version} was taken
 */
public record RowBatch(TableRequest request, long version, Instant readAt, List<SnapshotRow> rows) {
    /** About the memory that the rows keep alive. */
    public long sizeBytes() {
        long bytes = 0;
        for (SnapshotRow row : rows) {
            bytes += row.sizeBytes();
        }
        return bytes;
    }
}
