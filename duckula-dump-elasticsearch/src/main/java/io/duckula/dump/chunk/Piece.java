package io.duckula.dump.chunk;

import io.duckula.common.mysql.read.ReadPoint;
import io.duckula.common.mysql.read.SelectedRow;
import io.duckula.common.mysql.read.TableRequest;
import java.time.Instant;
import java.util.List;

/**
 * Rows of one read, few enough to hold in memory.
 *
 * @param request asks for the same columns again
 * @param readAt a moment before {@code point} was taken
 */
public record Piece(TableRequest request, ReadPoint point, Instant readAt, List<SelectedRow> rows) {
    /** About the memory that the rows keep alive. */
    public long sizeBytes() {
        long bytes = 0;
        for (SelectedRow row : rows) {
            bytes += row.sizeBytes();
        }
        return bytes;
    }
}
