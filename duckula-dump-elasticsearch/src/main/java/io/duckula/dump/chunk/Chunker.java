package io.duckula.dump.chunk;

import io.duckula.common.source.read.Chunk;
import io.duckula.common.source.read.ScanPosition;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableSelection;
import org.jspecify.annotations.Nullable;

/** Has the source divide one table into chunks, whose size it adapts to the width of the rows. One thread uses it. */
final class Chunker {
    /** Small, since nothing is known yet of the rows' width. */
    private static final int FIRST_ROWS = 256;

    private final TableSelection selection;
    private final SnapshotReader.Splitter splitter;
    private final ScanLimits limits;
    private int rowsPerChunk;

    Chunker(TableSelection selection, ScanPosition from, SnapshotReader reader, ScanLimits limits) {
        this.selection = selection;
        this.splitter = reader.split(selection, from, limits.maxRows());
        this.limits = limits;
        this.rowsPerChunk = Math.min(FIRST_ROWS, limits.maxRows());
    }

    TableSelection selection() {
        return selection;
    }

    /** Sizes later chunks to take half of their room, if their rows are as wide as these. */
    void observe(RowBatch batch) {
        if (batch.request().name().equals(selection.name())) {
            long fitting = limits.chunkBytes() / 2 * batch.rows().size() / batch.sizeBytes();
            rowsPerChunk = (int) Math.max(1, Math.min(limits.maxRows(), fitting));
        }
    }

    /** The next chunk, or null after the last. It may be called again after a failure. */
    @Nullable
    Chunk next() {
        return splitter.next(rowsPerChunk);
    }
}
