package io.duckula.dump.verify;

import io.duckula.common.source.read.Lookup;
import io.duckula.common.source.read.SnapshotRow;
import io.duckula.common.source.read.TableSelection;
import io.duckula.dump.chunk.RowBatch;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.receiver.Comparison;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Writes rows again until the target's entries equal them. An edit or a delete by hand raises an entry's version, on an idle
 * source above that of any read. So an edited entry is overwritten under its own version. The version of a deleted entry
 * cannot be read, and is found by trying ever higher ones.
 */
record RowRepairer(VerifySession input, Repairer rewriter, VerifyCounter counter) {
    private static final int ATTEMPTS = 12;

    /** A row whose entry was found wrong, and the version under which it was written before that, if it was. */
    private record Wrong(SnapshotRow row, Comparison entry, long written) {}

    /** Repairs one batch of rows, and returns how many stay wrong. */
    int repair(TableSelection table, List<SnapshotRow> rows) {
        List<Wrong> wrong = stillWrong(table, rows, Collections.nCopies(rows.size(), Change.NO_VERSION));
        for (int attempt = 0; attempt < ATTEMPTS && !wrong.isEmpty(); attempt++) {
            wrong = rewrite(table, wrong);
        }
        return wrong.size();
    }

    /** The rows are read after their entries, so a stored version above the read's was not given by the source. */
    private List<Wrong> rewrite(TableSelection table, List<Wrong> wrong) {
        Instant readAt = Instant.now();
        Lookup lookup = input.find(table, wrong.stream().map(Wrong::row).toList());
        if (lookup == null) {
            return List.of();
        }
        List<SnapshotRow> rows = new ArrayList<>();
        List<Long> versions = new ArrayList<>();
        Map<Long, List<SnapshotRow>> byVersion = new TreeMap<>();
        for (int i = 0; i < wrong.size(); i++) {
            SnapshotRow row = lookup.rows().get(i);
            if (row != null && !isOvertaken(wrong.get(i), lookup.version())) {
                long version = versionFor(wrong.get(i), lookup.version());
                rows.add(row);
                versions.add(version);
                byVersion.computeIfAbsent(version, unused -> new ArrayList<>()).add(row);
            }
        }
        byVersion.forEach((version, group) ->
                rewriter.write(new RowBatch(table.request(), lookup.version(), readAt, group), version));
        rewriter.settle();
        List<Wrong> left = stillWrong(table, rows, versions);
        for (int i = 0; i < rows.size(); i++) {
            SnapshotRow row = rows.get(i);
            // No later change has a version below the one that follows a read's.
            if (versions.get(i) > lookup.version() + 1
                    && left.stream().map(Wrong::row).noneMatch(row::equals)) {
                counter.leftAhead();
            }
        }
        return left;
    }

    /** Whether a live job has replaced what was written. */
    private static boolean isOvertaken(Wrong wrong, long read) {
        long stored = wrong.entry.storedVersion();
        return wrong.written != Change.NO_VERSION && stored > wrong.written && stored <= read;
    }

    private static long versionFor(Wrong wrong, long read) {
        if (wrong.entry.result() == Comparison.Result.MISSING && wrong.written >= read) {
            return read + Math.max(1, 2 * (wrong.written - read));
        }
        return Math.max(read, wrong.entry.storedVersion());
    }

    private List<Wrong> stillWrong(TableSelection table, List<SnapshotRow> rows, List<Long> written) {
        List<Comparison> entries = input.compare(table, rows);
        return IntStream.range(0, rows.size())
                .filter(i -> entries.get(i).result() != Comparison.Result.EQUAL)
                .mapToObj(i -> new Wrong(rows.get(i), entries.get(i), written.get(i)))
                .toList();
    }
}
