package io.duckula.dump.verify;

import io.duckula.plugin.change.Table;
import java.util.List;
import java.util.Map;

/**
 * What a comparison found.
 *
 * @param counts has every kind
 * @param sample the first few differences of each kind
 * @param remaining how many of those that were counted are not repaired
 * @param ahead how many repaired entries keep a version so high that the row's next change may be ignored
 * @param wholeTables those of which every row and column was compared
 */
public record VerifyResult(
        long rows,
        long entries,
        Map<Difference.Kind, Long> counts,
        List<Difference> sample,
        long remaining,
        long ahead,
        List<Table> wholeTables) {
    public long count(Difference.Kind kind) {
        return counts.getOrDefault(kind, 0L);
    }

    /** The sum of all counts. */
    public long found() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
