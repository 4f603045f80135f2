package io.duckula.dump;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.TableRequest;
import io.duckula.dump.chunk.RowBatch;
import io.duckula.plugin.change.Rule;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChunkAckTrackerTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
    private static final Duration TOMBSTONES = Duration.ofMinutes(1);

    private Instant lastOutage = Instant.MIN;
    private final ChunkAckTracker acks =
            new ChunkAckTracker(progress(0), TOMBSTONES, () -> lastOutage, Clock.fixed(NOW, ZoneOffset.UTC));

    private static DumpProgress progress(long rows) {
        return new DumpProgress("purpose", null, rows, false);
    }

    private static RowBatch batchOfAge(Duration age) {
        TableRequest request = new TableRequest(new TableName("shop", "orders"), Rule.of(Map.of()));
        return new RowBatch(request, 1, NOW.minus(age), List.of());
    }

    @Test
    void progressPassesAChunkOnlyOnceAllItsBatchesAreAcknowledged() {
        long first = acks.emitted(batchOfAge(Duration.ZERO));
        long second = acks.emitted(batchOfAge(Duration.ZERO));
        acks.reached(progress(10));
        acks.emitted(batchOfAge(Duration.ZERO));
        acks.reached(progress(20));

        acks.acknowledged(first);
        assertThat(acks.safe().rows()).isZero();

        acks.acknowledged(second);
        assertThat(acks.safe().rows()).isEqualTo(10);
        assertThat(acks.nextLate()).isNull();
    }

    @Test
    void aBatchThatWaitedThroughAnOutageIsLate() {
        RowBatch waited = batchOfAge(Duration.ofSeconds(3));
        lastOutage = NOW.minusSeconds(2);
        acks.emitted(waited);
        acks.acknowledged(acks.emitted(batchOfAge(Duration.ofSeconds(1))));

        assertThat(acks.nextLate()).isSameAs(waited);
        acks.corrected(List.of());
        assertThat(acks.isSettled()).isTrue();
    }

    @Test
    void aLateBatchHoldsTheProgressUntilACorrectionIsAcknowledgedInTime() {
        RowBatch old = batchOfAge(TOMBSTONES);
        acks.emitted(old);
        acks.reached(progress(10));
        acks.emitted(batchOfAge(Duration.ZERO));
        acks.acknowledged(acks.reached(progress(20)));
        assertThat(acks.nextLate()).isSameAs(old);

        RowBatch lateCorrection = batchOfAge(TOMBSTONES);
        acks.acknowledged(acks.corrected(List.of(lateCorrection)));
        assertThat(acks.nextLate()).isSameAs(lateCorrection);

        long position = acks.corrected(List.of(batchOfAge(Duration.ZERO)));
        assertThat(acks.safe().rows()).isZero();
        assertThat(acks.isInDoubt()).isTrue();

        acks.acknowledged(position);
        assertThat(acks.safe().rows()).isEqualTo(20);
        assertThat(acks.isInDoubt()).isFalse();
    }
}
