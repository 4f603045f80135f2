package io.duckula.engine.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.source.catalog.TableName;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DriftWarningsTest {
    private static final TableName ORDERS = new TableName("shop", "orders");
    private static final TableName SHARD = new TableName("shop", "item_1");
    private static final Set<TableName> BOTH = Set.of(ORDERS, SHARD);

    @Test
    void aRepairOfEveryTableSettlesAllButLastingCauses() {
        List<String> drifts =
                List.of("moved", "rules", "verify", "truncate:shop.orders", "late:2026-01-02T03:04:05.678Z");
        List<String> lasting = List.of("retention", "cascade:shop.orders", "tombstones:shop.orders");

        assertThat(drifts).allMatch(key -> DriftWarnings.isSettled(key, BOTH, BOTH));
        assertThat(lasting).noneMatch(key -> DriftWarnings.isSettled(key, BOTH, BOTH));
    }

    @Test
    void aRepairOfOneTableSettlesOnlyItsOwn() {
        assertThat(Stream.of("moved", "truncate:shop.orders", "truncate:shop.item_1")
                        .filter(key -> DriftWarnings.isSettled(key, BOTH, Set.of(ORDERS))))
                .containsExactly("truncate:shop.orders");
    }

    @Test
    void aDroppedTableIsSettledOnlyThroughAnotherShard() {
        assertThat(DriftWarnings.isSettled("drop:shop.item_2", BOTH, BOTH)).isTrue();
        assertThat(DriftWarnings.isSettled("drop:shop.users", BOTH, BOTH)).isFalse();
    }
}
