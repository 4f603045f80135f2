package io.duckula.dump;

import io.duckula.common.source.read.ScanPosition;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableSelection;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Describes a dump's progress for its status.
 *
 * @param totalRows the server's rough count
 * @param rowsAtStart what was delivered before this run, and so says nothing of its speed
 */
public record ProgressEstimate(long totalRows, long rowsAtStart, Instant startedAt) {
    public static ProgressEstimate of(
            List<TableSelection> tables, SnapshotReader reader, long rowsAtStart, Instant now) {
        Map<String, Map<String, Long>> databases = new HashMap<>();
        long total = 0;
        for (TableSelection table : tables) {
            long rows = databases
                    .computeIfAbsent(table.name().database(), reader::estimateRows)
                    .getOrDefault(table.name().table(), 0L);
            total += Math.max(0, Math.min(rows, table.maxRows()));
        }
        return new ProgressEstimate(total, rowsAtStart, now);
    }

    /** Such as {@code shop.orders: 1200 of about 4800 rows (25%), about 1m30s left}. */
    public String describe(DumpProgress progress, Instant now) {
        long rows = progress.rows();
        if (progress.finished()) {
            return rows + " rows (100%)";
        }
        ScanPosition position = progress.position();
        String place = position == null ? "" : position.table() + ": ";
        if (rows >= totalRows) {
            return place + rows + " rows";
        }
        String text = place + rows + " of about " + totalRows + " rows (" + rows * 100 / totalRows + "%)";
        if (rows <= rowsAtStart) {
            return text;
        }
        double millisPerRow = Duration.between(startedAt, now).toMillis() / (double) (rows - rowsAtStart);
        Duration left = Duration.ofSeconds((long) Math.ceil(millisPerRow * (double) (totalRows - rows) / 1000));
        return text + ", about " + left.toString().substring("PT".length()).toLowerCase(Locale.ROOT) + " left";
    }
}
