package io.duckula.task.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.ByteSink;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValueTextTest {
    private static String text(Consumer<ByteSink> writer) {
        ByteSink sink = new ByteSink();
        writer.accept(sink);
        return sink.toString();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0",
                "-0",
                "100000",
                "100000000000000",
                "1e15",
                "1234567890123456.8",
                "1.234567890123456e15",
                "1e21",
                "1e23",
                "2e23",
                "0.0000001",
                "0.000000000000001",
                "1e-16",
                "5e-324",
                "-1.7976931348623157e308"
            })
    void doublesKeepMysqlsNotation(String printed) {
        assertThat(text(sink -> FloatingPointText.writeDouble(Double.parseDouble(printed), sink)))
                .isEqualTo(printed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.1", "16777216", "1234.5677", "3.4028235e38", "1e-45", "0.000000000000001"})
    void floatsAreNotWidened(String printed) {
        assertThat(text(sink -> FloatingPointText.writeFloat(Float.parseFloat(printed), sink)))
                .isEqualTo(printed);
    }

    @Property(seed = "1", tries = 2000)
    void floatsAreShortest(@ForAll long seed) {
        Random random = new Random(seed);
        float value = random.nextBoolean()
                ? Float.intBitsToFloat(random.nextInt(0x7F80_0000))
                : Float.parseFloat(random.nextInt(10_000_000) + "e" + random.nextInt(-25, 10));

        BigDecimal printed = new BigDecimal(text(sink -> FloatingPointText.writeFloat(value, sink)));

        assertThat(Float.parseFloat(printed.toString())).isEqualTo(value);
        int digits = printed.stripTrailingZeros().precision();
        for (RoundingMode mode : digits > 1 ? List.of(RoundingMode.UP, RoundingMode.DOWN) : List.<RoundingMode>of()) {
            BigDecimal shorter = printed.round(new MathContext(digits - 1, mode));
            assertThat(Float.parseFloat(shorter.toString())).isNotEqualTo(value);
        }
    }

    @Property(seed = "1", tries = 1000)
    void timestampsAgreeWithJavaTime(@ForAll @LongRange(min = 1, max = 0xFFFF_FFFFL) long second) {
        DateTimeFormatter format = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS");
        for (String name : List.of("UTC", "America/New_York", "Asia/Shanghai", "Australia/Lord_Howe", "+14:00")) {
            ZoneId zone = ZoneId.of(name);
            var next = zone.getRules().nextTransition(Instant.ofEpochSecond(second));
            long change = next == null ? second + 1 : next.toEpochSecond();
            for (long at : new long[] {second, Math.min(change - 1, 0xFFFF_FFFFL), Math.min(change, 0xFFFF_FFFFL)}) {
                assertThat(text(sink -> TimestampText.in(zone).write(at, 70_000, 3, sink)))
                        .isEqualTo(format.format(
                                Instant.ofEpochSecond(at, 70_000_000).atZone(zone)));
            }
        }
    }

    @Test
    void theEpochIsTheZeroTimestampInEveryZone() {
        assertThat(text(sink -> TimestampText.in(ZoneId.of("Asia/Shanghai")).write(0, 0, 2, sink)))
                .isEqualTo("0000-00-00 00:00:00.00");
    }

    @Property(seed = "1", tries = 300)
    void base64AgreesWithTheJdk(@ForAll byte[] bytes, @ForAll @IntRange(max = 4) int padding) {
        assertThat(text(sink -> Base64Text.write(bytes, 0, bytes.length, bytes.length + padding, sink)))
                .isEqualTo(Base64.getEncoder().encodeToString(Arrays.copyOf(bytes, bytes.length + padding)));
    }

    @Property(seed = "1", tries = 300)
    void unsignedNumbersAgreeWithTheJdk(@ForAll long value) {
        assertThat(text(sink -> Digits.writeUnsigned(value, sink))).isEqualTo(Long.toUnsignedString(value));
    }
}
