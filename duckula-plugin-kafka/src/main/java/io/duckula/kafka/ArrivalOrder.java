package io.duckula.kafka;

import java.util.Arrays;

/**
 * Notices when one topic's records reach a partition out of order, which idempotence does not rule out: a broker that has no
 * state for a producer, as on a new partition or after a day's silence, accepts its second request although the first was
 * refused, and the producer then writes the first behind it. Only the producer's thread uses this.
 */
final class ArrivalOrder {
    private long[] latest = {};

    /** Notes that a record was written, given its number in the order of sending; true if a later one got there first. */
    boolean wasOvertaken(int partition, long number) {
        if (partition >= latest.length) {
            latest = Arrays.copyOf(latest, partition + 1);
        }
        latest[partition] = Math.max(latest[partition], number);
        return number < latest[partition];
    }
}
