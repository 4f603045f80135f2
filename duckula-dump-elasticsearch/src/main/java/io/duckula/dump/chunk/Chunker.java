package io.duckula.dump.chunk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.mysql.read.SourceReader;
import io.duckula.common.mysql.read.SourceTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Divides one table into chunks. It has MySQL count off the keys, so chunks are even however the keys are spread. One
 * thread uses it, and may call again after a failure.
 */
final class Chunker {
    /** Small, since nothing is known yet of the rows' width. */
    private static final int FIRST_ROWS = 256;

    private static final int BOUNDS_PER_SORT = 1000;

    private record Bound(List<String> key, int rows) {}

    private final TableSelection selection;
    private final SourceReader reader;
    private final ScanLimits limits;
    private final Queue<Bound> bounds = new ArrayDeque<>();
    private Cursor at;
    private @Nullable KeyOrder order;
    private boolean needsSort;
    private int rowsPerChunk;

    Chunker(TableSelection selection, Cursor from, SourceReader reader, ScanLimits limits) {
        this.selection = selection;
        this.at = from;
        this.reader = reader;
        this.limits = limits;
        this.rowsPerChunk = Math.min(FIRST_ROWS, limits.maxRows());
    }

    TableSelection selection() {
        return selection;
    }

    /** Sizes later chunks to take half of their room, if their rows are as wide as these. */
    void observe(Piece piece) {
        if (piece.request().name().equals(selection.name())) {
            long fitting = limits.chunkBytes() / 2 * piece.rows().size() / piece.sizeBytes();
            rowsPerChunk = (int) Math.max(1, Math.min(limits.maxRows(), fitting));
        }
    }

    /** The next chunk, or null after the last. If DDL has changed the key, the table starts over. */
    @Nullable
    Chunk next() {
        while (!at.complete()) {
            try {
                return advance(order == null ? inspect() : order);
            } catch (Chunk.KeyChangedException changed) {
                order = null;
            }
        }
        return null;
    }

    private KeyOrder inspect() {
        KeyOrder current = new KeyOrder(reader.describe(selection.request()));
        if (!current.signature().equals(at.keyOrder()) || !current.hasRanges()) {
            at = new Cursor(selection.name(), current.signature(), List.of(), 0, false);
        }
        needsSort = false;
        if (current.hasRanges()) {
            reader.scan(
                    selection.request(),
                    table -> "EXPLAIN FORMAT=TRADITIONAL " + keysQuery(table) + " LIMIT 1",
                    plan -> needsSort |= plan.stream()
                            .anyMatch(cell -> cell != null && new String(cell, UTF_8).contains("Using filesort")));
        }
        order = current;
        return current;
    }

    private Chunk advance(KeyOrder current) {
        if (current.hasRanges() && bounds.isEmpty()) {
            findBounds(current);
        }
        Bound bound = bounds.poll();
        List<String> after = at.bound();
        long counted = at.counted() + (bound == null ? 0 : bound.rows);
        at = new Cursor(
                at.table(),
                at.keyOrder(),
                bound == null ? List.of() : bound.key,
                counted,
                bound == null || counted >= selection.maxRows());
        return new Chunk(selection, after, at, !current.hasRanges());
    }

    /** An index on a prefix, or with columns in both directions, cannot give the order. One sort then yields many bounds. */
    private void findBounds(KeyOrder current) {
        long allowed = selection.maxRows() - at.counted();
        int step = (int) Math.min(allowed, needsSort ? limits.maxRows() : rowsPerChunk);
        List<Bound> found = new ArrayList<>();
        if (needsSort) {
            long wanted = Math.min(allowed / step, BOUNDS_PER_SORT) * step;
            AtomicLong seen = new AtomicLong();
            reader.scan(selection.request(), table -> keysQuery(table) + " LIMIT " + wanted, key -> {
                if (seen.incrementAndGet() % step == 0) {
                    found.add(new Bound(current.bound(key), step));
                }
            });
        } else {
            reader.scan(
                    selection.request(),
                    table -> keysQuery(table) + " LIMIT 1 OFFSET " + (step - 1),
                    key -> found.add(new Bound(current.bound(key), step)));
        }
        bounds.addAll(found);
    }

    /** The condition is left out unless rows must be counted, since a rare match would make one query scan the table. */
    private String keysQuery(SourceTable table) {
        KeyOrder current = new KeyOrder(table);
        if (!current.signature().equals(at.keyOrder())) {
            throw new Chunk.KeyChangedException();
        }
        return current.selectKeys(current.range(at.bound(), List.of(), selection.startId())
                + (selection.maxRows() == Long.MAX_VALUE ? "" : selection.andCondition()));
    }
}
