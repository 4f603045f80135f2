package io.duckula.dump.chunk;

import io.duckula.common.source.read.SnapshotRow;
import io.duckula.common.source.read.TableRequest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Gathers the rows of one read into batches. It is made just before that read begins. */
final class RowBatchBuilder {
    private final TableRequest request;
    private final Instant readAt = Instant.now();
    private long version;
    private List<SnapshotRow> rows = new ArrayList<>();
    private long bytes;

    RowBatchBuilder(TableRequest request) {
        this.request = request;
    }

    /** Adds a row, and says whether the batch is still within this many bytes. */
    boolean add(long readVersion, SnapshotRow row, long maxBytes) {
        version = readVersion;
        rows.add(row);
        bytes += row.sizeBytes();
        return bytes <= maxBytes;
    }

    int size() {
        return rows.size();
    }

    /** Takes what was gathered: one batch, or none. */
    List<RowBatch> take() {
        List<SnapshotRow> taken = rows;
        rows = new ArrayList<>();
        bytes = 0;
        return taken.isEmpty() ? List.of() : List.of(new RowBatch(request, version, readAt, taken));
    }
}
