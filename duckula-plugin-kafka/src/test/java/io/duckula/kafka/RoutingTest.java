package io.duckula.kafka;

import static io.duckula.kafka.Fixtures.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.BitSet;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutingTest {
    @ParameterizedTest
    @CsvSource({
        "6,6",
        "-7,7",
        "4294967301,5",
        "3000000000,4",
        "abc,1",
        "张三,4",
        "null,0",
        "'',0",
        "'  ',0",
        "+7,7",
        "007,7"
    })
    void partitionsAsTheOriginalDoes(String splitValue, int partition) {
        assertThat(Partitions.of(splitValue, 12)).isEqualTo(partition);
        assertThat(Partitions.of(splitValue, 1)).isZero();
    }

    @Test
    void hashesAsTheOriginalDoes() {
        assertThat(Partitions.of("abc", Integer.MAX_VALUE)).isEqualTo(831_579_133);
        assertThat(Partitions.of("张三", Integer.MAX_VALUE)).isEqualTo(848_955_436);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-", "18446744073709551615", "-2147483648"})
    void everyValueHasAPartition(String splitValue) {
        assertThat(Partitions.of(splitValue, 12)).isBetween(0, 11);
    }

    @Test
    void recordKeysHoldTheSplitValueAndTheTable() {
        assertThat(key(table(), "6", "x")).isEqualTo("6|d|t");
        assertThat(key(table("splitkey", "NAME"), "6", "a,b")).isEqualTo("a,b|d|t");
        assertThat(key(table("splitkey", "name"), "6", null)).isEqualTo("null|d|t");
        assertThat(key(table("splitkey", "name, id"), "6", "a,b")).isEqualTo("a\\,b,6|d|t");
        assertThat(key(table().toBuilder().key(List.of(0, 1)).build(), "6", "x"))
                .isEqualTo("6,x|d|t");
        assertThat(key(table().toBuilder().key(List.of()).build(), "6", "x")).isEqualTo("|d|t");
    }

    @Provide
    Arbitrary<List<List<String>>> pairs() {
        return Arbitraries.strings()
                .withChars(",\\N")
                .ofMaxLength(3)
                .injectNull(0.1)
                .list()
                .ofSize(2)
                .list()
                .ofSize(100);
    }

    @Property(seed = "1", tries = 30)
    void differentCompositeKeysNeverReadAlike(@ForAll("pairs") List<List<String>> pairs) {
        Table table = table("splitkey", "id,name");

        assertThat(pairs.stream().distinct().map(pair -> key(table, pair.get(0), pair.get(1))))
                .doesNotHaveDuplicates();
    }

    @Test
    void aRowMovesWithItsSplitValueOrItsKey() {
        Table byName = table("splitkey", "name");
        Row row = Row.of(byName, "1", "a");

        assertThat(new SplitKey(byName).differs(row, Row.of(byName, "1", "A"))).isTrue();
        assertThat(new SplitKey(byName).differs(row, Row.of(byName, "2", "a"))).isTrue();
        assertThat(new SplitKey(table()).differs(row, Row.of(byName, "1", "b"))).isFalse();
    }

    @Test
    void anUnknownOrAbsentSplitColumnIsNamed() {
        assertThatThrownBy(() -> new SplitKey(table("splitkey", "buyer")))
                .isInstanceOf(FatalException.class)
                .hasMessageContainingAll("'buyer'", "d.t", "id, name");
        Row withoutKey = Row.of(table(), new String[2], BitSet.valueOf(new long[] {1}));
        assertThatThrownBy(() -> new SplitKey(table()).value(withoutKey))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining("column id");
    }

    private static String key(Table table, String id, String name) {
        SplitKey splitKey = new SplitKey(table);
        return new String(splitKey.recordKey(splitKey.value(Row.of(table, id, name))), UTF_8);
    }
}
