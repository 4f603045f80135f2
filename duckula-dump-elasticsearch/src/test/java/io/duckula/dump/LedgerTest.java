package io.duckula.dump;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.mysql.read.ReadPoint;
import io.duckula.common.mysql.read.TableRequest;
import io.duckula.common.mysql.schema.TableName;
import io.duckula.dump.chunk.Piece;
import io.duckula.plugin.change.Rule;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
    private static final Duration TOMBSTONES = Duration.ofMinutes(1);

    private Instant lastOutage = Instant.MIN;
    private final Ledger ledger =
            new Ledger(progress(0), TOMBSTONES, () -> lastOutage, Clock.fixed(NOW, ZoneOffset.UTC));

    private static DumpProgress progress(long rows) {
        return new DumpProgress("purpose", null, rows, false);
    }

    private static Piece pieceOfAge(Duration age) {
        TableRequest request = new TableRequest(new TableName("shop", "orders"), Rule.of(Map.of()));
        return new Piece(request, new ReadPoint(1, "server", "binlog.000001:4", true), NOW.minus(age), List.of());
    }

    @Test
    void progressPassesAChunkOnlyOnceAllItsPiecesAreAcknowledged() {
        long first = ledger.emitted(pieceOfAge(Duration.ZERO));
        long second = ledger.emitted(pieceOfAge(Duration.ZERO));
        ledger.reached(progress(10));
        ledger.emitted(pieceOfAge(Duration.ZERO));
        ledger.reached(progress(20));

        ledger.acknowledged(first);
        assertThat(ledger.safe().rows()).isZero();

        ledger.acknowledged(second);
        assertThat(ledger.safe().rows()).isEqualTo(10);
        assertThat(ledger.nextOld()).isNull();
    }

    @Test
    void aPieceThatWaitedThroughAnOutageIsOld() {
        Piece waited = pieceOfAge(Duration.ofSeconds(3));
        lastOutage = NOW.minusSeconds(2);
        ledger.emitted(waited);
        ledger.acknowledged(ledger.emitted(pieceOfAge(Duration.ofSeconds(1))));

        assertThat(ledger.nextOld()).isSameAs(waited);
        ledger.corrected(List.of());
        assertThat(ledger.isSettled()).isTrue();
    }

    @Test
    void anOldPieceHoldsTheProgressUntilACorrectionIsAcknowledgedInTime() {
        Piece old = pieceOfAge(TOMBSTONES);
        ledger.emitted(old);
        ledger.reached(progress(10));
        ledger.emitted(pieceOfAge(Duration.ZERO));
        ledger.acknowledged(ledger.reached(progress(20)));
        assertThat(ledger.nextOld()).isSameAs(old);

        Piece lateCorrection = pieceOfAge(TOMBSTONES);
        ledger.acknowledged(ledger.corrected(List.of(lateCorrection)));
        assertThat(ledger.nextOld()).isSameAs(lateCorrection);

        long mark = ledger.corrected(List.of(pieceOfAge(Duration.ZERO)));
        assertThat(ledger.safe().rows()).isZero();
        assertThat(ledger.isInDoubt()).isTrue();

        ledger.acknowledged(mark);
        assertThat(ledger.safe().rows()).isEqualTo(20);
        assertThat(ledger.isInDoubt()).isFalse();
    }
}
