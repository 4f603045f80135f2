package io.duckula.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private final Ledger ledger = new Ledger();

    @Test
    void aMarkCoversEarlierStretchesWholeAndItsOwnInPart() {
        ledger.add(0, List.of(), 10);
        ledger.add(1, List.of(), 20);
        ledger.add(0, List.of(), 15);

        ledger.acknowledge(new Mark(1, 17, 0));

        assertThat(ledger.uncommitted()).isEqualTo(Map.of(0, 10L, 1, 17L));
        assertThat(ledger.awaitDelivered(Duration.ZERO)).isFalse();
    }

    @Test
    void aLateAcknowledgementCommitsNothingForAnotherOwnersPartition() {
        ledger.add(0, List.of(), 10);
        ledger.add(1, List.of(), 20);
        ledger.release(Set.of(0));

        ledger.acknowledge(new Mark(1, 20, 0));

        assertThat(ledger.uncommitted()).isEqualTo(Map.of(1, 20L));
    }

    @Test
    void anOffsetThatIsAcknowledgedDuringACommitIsCommittedNext() {
        ledger.add(0, List.of(), 10);
        ledger.acknowledge(new Mark(0, 4, 0));
        Map<Integer, Long> underWay = ledger.uncommitted();
        ledger.acknowledge(new Mark(0, 10, 0));

        ledger.committed(underWay);

        assertThat(ledger.uncommitted()).isEqualTo(Map.of(0, 10L));
    }
}
