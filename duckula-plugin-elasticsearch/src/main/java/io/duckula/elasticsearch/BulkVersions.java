package io.duckula.elasticsearch;

import java.util.Arrays;

/**
 * Which documents a bulk writes under which versions, as hashes. A collision only makes two bulks take turns. One thread
 * uses it.
 */
final class BulkVersions {
    private long[] hashes = new long[16];
    private int count;
    private boolean sorted = true;

    void add(String id, long version) {
        if (count == hashes.length) {
            hashes = Arrays.copyOf(hashes, 2 * count);
        }
        hashes[count++] = version * 1_000_003 + id.hashCode();
        sorted = false;
    }

    boolean isEmpty() {
        return count == 0;
    }

    /** Whether some document may have the same version in both. */
    boolean overlap(BulkVersions other) {
        sort();
        other.sort();
        int here = 0;
        int there = 0;
        while (here < count && there < other.count) {
            if (hashes[here] == other.hashes[there]) {
                return true;
            } else if (hashes[here] < other.hashes[there]) {
                here++;
            } else {
                there++;
            }
        }
        return false;
    }

    private void sort() {
        if (!sorted) {
            Arrays.sort(hashes, 0, count);
            sorted = true;
        }
    }
}
