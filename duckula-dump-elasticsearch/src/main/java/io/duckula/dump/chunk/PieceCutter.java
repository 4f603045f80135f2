package io.duckula.dump.chunk;

import io.duckula.common.mysql.read.SelectedRow;
import io.duckula.common.mysql.read.TableRead;
import io.duckula.common.mysql.read.TableRequest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Gathers the rows of one read into pieces. */
final class PieceCutter {
    private final TableRequest request;
    private final TableRead read;
    private final Instant readAt;
    private List<SelectedRow> rows = new ArrayList<>();
    private long bytes;

    PieceCutter(TableRequest request, TableRead read, Instant readAt) {
        this.request = request;
        this.read = read;
        this.readAt = readAt;
    }

    /** Adds a row, and says whether the piece is still within this many bytes. */
    boolean add(SelectedRow row, long maxBytes) {
        rows.add(row);
        bytes += row.sizeBytes();
        return bytes <= maxBytes;
    }

    int size() {
        return rows.size();
    }

    /** Takes what was gathered: one piece, or none. */
    List<Piece> cut() {
        List<SelectedRow> taken = rows;
        rows = new ArrayList<>();
        bytes = 0;
        return taken.isEmpty() ? List.of() : List.of(new Piece(request, read.point(), readAt, taken));
    }
}
