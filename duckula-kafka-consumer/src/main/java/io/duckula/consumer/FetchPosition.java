package io.duckula.consumer;

/**
 * A position in what one process has fetched.
 *
 * @param stretch the number of a {@link OffsetTracker.Stretch}; all earlier ones lie before the position
 * @param nextOffset the first offset of that stretch's partition that lies after the position
 * @param timestamp when the record before the position was written
 */
record FetchPosition(long stretch, long nextOffset, long timestamp) {}
