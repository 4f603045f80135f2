package io.duckula.dump.verify;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Remembers in fixed memory which entries of an area were found equal to their rows, as a sum of hashes for each of many buckets. A scan subtracts the entries that it finds. A bucket that comes to zero holds just those entries, and so no orphan. */
final class OwnedEntries {
    private static final int BUCKETS = 2048;

    private final long[] sums = new long[BUCKETS];

    void add(String label) {
        long hash = hash(label);
        sums[bucket(hash)] += hash;
    }

    void subtract(String label) {
        long hash = hash(label);
        sums[bucket(hash)] -= hash;
    }

    /** Once a whole scan is subtracted: whether this entry may be one that had no row. */
    boolean isInDoubt(String label) {
        return sums[bucket(hash(label))] != 0;
    }

    boolean hasDoubts() {
        return Arrays.stream(sums).anyMatch(sum -> sum != 0);
    }

    /** FNV-1a, with its bits mixed afterwards so that the sums of similar labels do not cancel. */
    private static long hash(String label) {
        long hash = 0xcbf29ce484222325L;
        for (int at = 0; at < label.length(); at++) {
            hash = (hash ^ label.charAt(at)) * 0x100000001b3L;
        }
        return new SplittableRandom(hash).nextLong();
    }

    private static int bucket(long hash) {
        return (int) hash & (BUCKETS - 1);
    }
}
