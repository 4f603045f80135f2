package io.duckula.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StatisticsTest {
    @Test
    void theMedianIsTheMiddleOrTheMeanOfTheTwoThere() {
        assertThat(Statistics.median(9, 1, 2)).isEqualTo(2);
        assertThat(Statistics.median(9, 1, 2, 4)).isEqualTo(3);
    }

    @Test
    void aPercentileIsAValueThatOccurred() {
        double[] descending = IntStream.range(0, 200).mapToDouble(i -> 200 - i).toArray();

        assertThat(Statistics.percentile(99, descending)).isEqualTo(198);
        assertThat(Statistics.percentile(100, descending)).isEqualTo(200);
        assertThat(Statistics.percentile(1, 7)).isEqualTo(7);
    }
}
