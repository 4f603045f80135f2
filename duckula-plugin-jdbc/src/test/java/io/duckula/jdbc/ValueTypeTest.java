package io.duckula.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ValueTypeTest {
    @Test
    void labelsSurviveTheirQuoting() {
        Random random = new Random(18);
        List<String> pieces = List.of("'", "\\", ",", ")", "(3)", " unsigned", "a", "$1", "注", "''", "\n");
        Server server = new Server("", "", name -> name, false, Set.of());
        for (int run = 0; run < 2000; run++) {
            List<String> labels = Stream.generate(() -> random.ints(random.nextInt(4), 0, pieces.size())
                            .mapToObj(pieces::get)
                            .collect(Collectors.joining()))
                    .limit(1 + random.nextInt(3))
                    .toList();

            ValueType type = ValueType.parse(
                    MysqlTypes.of(
                            Column.builder("c", ColumnType.ENUM).labels(labels).build(), 0, server),
                    false);

            assertThat(type.labels()).isEqualTo(labels);
            assertThat(List.of(type.kind(), type.unsigned())).containsExactly(TypeKind.ENUM, false);
        }
    }

    @Test
    void aNumbersTypeHoldsAnotherExactlyIfItHoldsItsExtremes() {
        Random random = new Random(18);
        for (int run = 0; run < 2000; run++) {
            int[] whole = random.ints(2, 0, 20).toArray();
            int[] scale = random.ints(2, 1, 6).toArray();

            assertThat(ValueType.parse("numeric(" + (whole[0] + scale[0]) + "," + scale[0] + ")", true)
                            .holds(ValueType.parse("decimal(" + (whole[1] + scale[1]) + "," + scale[1] + ")", false)))
                    .isEqualTo(whole[0] >= whole[1] && scale[0] >= scale[1]);
        }
    }

    @Test
    void theShortestTextOfADoubleIsOneAndALongerOneIsNot() {
        Random random = new Random(18);
        random.longs(2000)
                .mapToDouble(Double::longBitsToDouble)
                .filter(Double::isFinite)
                .forEach(value -> {
                    BigDecimal exact = new BigDecimal(value);
                    BigDecimal shortest = IntStream.rangeClosed(1, 17)
                            .mapToObj(digits -> exact.round(new MathContext(digits)))
                            .filter(text -> text.doubleValue() == value)
                            .findFirst()
                            .orElseThrow();

                    assertThat(Conversion.isTextOfADouble(shortest))
                            .as("%s", shortest)
                            .isTrue();
                    assertThat(Conversion.isTextOfADouble(
                                    shortest.add(shortest.ulp().movePointLeft(20))))
                            .as("near %s", shortest)
                            .isFalse();
                });
    }

    @Test
    void aWallClockReadsBackAsItsInstant() {
        new Random(18)
                .longs(2000, -60_000_000_000_000_000L, 250_000_000_000_000_000L)
                .forEach(micros -> {
                    Instant instant = Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
                    assertThat(Timestamps.parse(Timestamps.print(instant, ZoneOffset.UTC)))
                            .isEqualTo(instant);
                });
    }
}
