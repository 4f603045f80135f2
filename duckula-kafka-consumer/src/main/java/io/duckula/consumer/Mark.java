package io.duckula.consumer;

/**
 * A place in what one process has fetched.
 *
 * @param stretch the number of a {@link Ledger.Stretch}; all earlier ones lie before the mark
 * @param nextOffset the first offset of that stretch's partition that lies after the mark
 * @param timestamp when the record before the mark was written
 */
record Mark(long stretch, long nextOffset, long timestamp) {}
