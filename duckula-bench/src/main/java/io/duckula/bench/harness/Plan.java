package io.duckula.bench.harness;

import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the command line asks of every measure.
 *
 * @param scale the share of each workload's full size
 * @param without the ids of the peers to leave out
 * @param recordings the folder for flight recordings of duckula, if any are wanted
 */
public record Plan(
        Path distribution,
        double scale,
        int runs,
        Set<String> without,
        @Nullable Path recordings) {
    /** This plan's share of a full size; at least 1. */
    public long scaled(long fullSize) {
        return Math.max(1, Math.round(fullSize * scale));
    }
}
