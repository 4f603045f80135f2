package io.duckula.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class OffsetTrackerTest {
    private final OffsetTracker tracker = new OffsetTracker();

    @Test
    void aPositionCoversEarlierStretchesWholeAndItsOwnInPart() {
        tracker.add(0, List.of(), 10);
        tracker.add(1, List.of(), 20);
        tracker.add(0, List.of(), 15);

        tracker.acknowledge(new FetchPosition(1, 17, 0));

        assertThat(tracker.uncommitted()).isEqualTo(Map.of(0, 10L, 1, 17L));
        assertThat(tracker.awaitDelivered(Duration.ZERO)).isFalse();
    }

    @Test
    void aLateAcknowledgementCommitsNothingForAnotherOwnersPartition() {
        tracker.add(0, List.of(), 10);
        tracker.add(1, List.of(), 20);
        tracker.release(Set.of(0));

        tracker.acknowledge(new FetchPosition(1, 20, 0));

        assertThat(tracker.uncommitted()).isEqualTo(Map.of(1, 20L));
    }

    @Test
    void anOffsetThatIsAcknowledgedDuringACommitIsCommittedNext() {
        tracker.add(0, List.of(), 10);
        tracker.acknowledge(new FetchPosition(0, 4, 0));
        Map<Integer, Long> underWay = tracker.uncommitted();
        tracker.acknowledge(new FetchPosition(0, 10, 0));

        tracker.committed(underWay);

        assertThat(tracker.uncommitted()).isEqualTo(Map.of(0, 10L));
    }

    /** The pipeline acknowledges a prefix of all that was fetched, while partitions are taken away and commits come late. */
    @Property(seed = "15", tries = 200)
    void noOffsetIsCommittedBeforeItsRecordIsDelivered(@ForAll long seed) {
        Random random = new Random(seed);
        OffsetTracker offsets = new OffsetTracker();
        Map<Integer, Long> fetched = new HashMap<>(Map.of(0, 0L, 1, 0L, 2, 0L));
        Map<Integer, Long> delivered = new HashMap<>();
        Deque<Map.Entry<Integer, FetchPosition>> inFlight = new ArrayDeque<>();
        Map<Integer, Long> committing = Map.of();
        long stretches = 0;
        for (int step = 0; step < 100 || !inFlight.isEmpty(); step++) {
            int partition = random.nextInt(3);
            int action = step < 100 ? random.nextInt(100) : 50;
            if (action < 25 && fetched.containsKey(partition)) {
                long start = fetched.get(partition);
                long end = fetched.merge(partition, 1L + random.nextInt(4), Long::sum);
                offsets.add(partition, List.of(), end);
                for (long next = start + 1; next <= end; next++) {
                    inFlight.add(Map.entry(partition, new FetchPosition(stretches, next, 0)));
                }
                stretches++;
            } else if (action < 80 && !inFlight.isEmpty()) {
                Map.Entry<Integer, FetchPosition> record = inFlight.remove();
                delivered.put(record.getKey(), record.getValue().nextOffset());
                if (inFlight.isEmpty() || random.nextBoolean()) {
                    offsets.acknowledge(record.getValue());
                }
            } else if (action < 99) {
                offsets.committed(committing);
                committing = offsets.uncommitted();
            } else {
                offsets.release(Set.of(partition));
                fetched.remove(partition);
                committing = Map.of();
            }
            offsets.uncommitted().forEach((each, offset) -> {
                assertThat(fetched).containsKey(each);
                assertThat(offset).isLessThanOrEqualTo(delivered.get(each));
            });
        }

        offsets.committed(offsets.uncommitted());
        fetched.values().removeIf(offset -> offset == 0);
        assertThat(offsets.isSettled()).isTrue();
        assertThat(offsets.position()).isEqualTo(fetched);
    }
}
