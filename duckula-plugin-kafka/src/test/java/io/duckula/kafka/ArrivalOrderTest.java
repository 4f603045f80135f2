package io.duckula.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ArrivalOrderTest {
    @Test
    void onlyALaterRecordOfTheSamePartitionOvertakes() {
        ArrivalOrder order = new ArrivalOrder();

        assertThat(order.wasOvertaken(2, 5)).isFalse();
        assertThat(order.wasOvertaken(0, 1)).isFalse();
        assertThat(order.wasOvertaken(2, 3)).isTrue();
        assertThat(order.wasOvertaken(2, 4)).isTrue();
        assertThat(order.wasOvertaken(2, 6)).isFalse();
    }
}
