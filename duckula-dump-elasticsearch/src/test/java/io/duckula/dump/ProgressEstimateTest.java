package io.duckula.dump;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.ScanPosition;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgressEstimateTest {
    private static final Instant START = Instant.EPOCH;

    private static String describe(long totalRows, long rows) {
        ScanPosition position = new ScanPosition(new TableName("shop", "orders"), "", List.of(), 0, false);
        return new ProgressEstimate(totalRows, 200, START)
                .describe(new DumpProgress("purpose", position, rows, false), START.plusSeconds(25));
    }

    @Test
    void theTimeLeftFollowsFromThisRunAlone() {
        assertThat(describe(4800, 1200)).isEqualTo("shop.orders: 1200 of about 4800 rows (25%), about 1m30s left");
        assertThat(describe(4800, 200)).isEqualTo("shop.orders: 200 of about 4800 rows (4%)");
    }

    @Test
    void anEstimateThatWasTooLowIsLeftOut() {
        assertThat(describe(0, 1200)).isEqualTo("shop.orders: 1200 rows");
    }
}
