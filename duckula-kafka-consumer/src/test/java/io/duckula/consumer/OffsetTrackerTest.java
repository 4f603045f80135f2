package io.duckula.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OffsetTrackerTest {
    private final OffsetTracker tracker = new OffsetTracker();

    @Test
    void aMarkCoversEarlierStretchesWholeAndItsOwnInPart() {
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
}
