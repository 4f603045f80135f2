package io.duckula.consumer;

import io.duckula.common.job.JobContext;
import io.duckula.common.request.Cause;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Finds where compaction has taken records that the consumer had yet to read. Those may have been deletes, or changes of a column by which the target places a row.
 * The source's thread uses it.
 */
final class CompactionWatch {
    /** The end of a transaction takes one offset too. Among records that are this young, a single gap is taken for that. */
    private static final Duration YOUNG = Duration.ofSeconds(5);

    private final String topic;
    private final JobContext context;
    private final Map<Integer, Long> nextOffsets;
    private long raisedAtMillis;

    /** {@code offsets} are those from which the partitions are read. */
    CompactionWatch(String topic, Map<Integer, Long> offsets, JobContext context) {
        this.topic = topic;
        this.nextOffsets = new HashMap<>(offsets);
        this.context = context;
    }

    /** A repair waits for all that the topic held when its cause was raised, so it covers the gaps among those records. */
    void read(ConsumerRecord<?, ?> record) {
        Long expected = nextOffsets.put(record.partition(), record.offset() + 1);
        long missing = expected == null ? 0 : record.offset() - expected;
        if (missing <= 0 || record.timestamp() <= raisedAtMillis) {
            return;
        }
        long now = System.currentTimeMillis();
        Cause cause = Cause.ofAll(
                "compacted",
                "The topic " + topic + " may have been compacted past changes that were not delivered yet.",
                "Run a resync.");
        if ((missing > 1 || now - record.timestamp() > YOUNG.toMillis()) && context.wouldRepair(cause)) {
            raisedAtMillis = now;
            context.drifted(cause);
        }
    }
}
