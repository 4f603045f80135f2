package io.duckula.task.position;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.InvalidInputException;
import java.time.Instant;
import java.time.ZoneId;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.NumericChars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PositionSpecTest {
    private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-03-01T05:00:00Z",
                "2026-03-01",
                "2026-3-1",
                "1 Mar 2026 00:00",
                " 2026/3/1 0:00 ",
                "2026-03-01 13:00:00.000 +08:00",
                "2026-03-01t13:00+0800",
                "2026年3月1日 05:00 utc"
            })
    void readsTimesInTheirCommonSpellings(String typed) {
        assertThat(PositionSpec.parse(typed, NEW_YORK))
                .isEqualTo(new PositionSpec.Time(Instant.parse("2026-03-01T05:00:00Z")));
    }

    @ParameterizedTest
    @CsvSource({
        "2026-11-01 01:30, happens twice",
        "2026-03-08 02:30, does not exist",
        "01/02/2026, either way",
        "01-02-2026, either way",
        "2026-02-30, not a time",
        "14:30, not a position",
        "yesterday 14:30, not a position",
        "binlog.000001, not a position"
    })
    void refusesWhatIsAmbiguousOrImpossible(String typed, String reason) {
        assertThatThrownBy(() -> PositionSpec.parse(typed, NEW_YORK))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void tellsOffsetsFromGtids() {
        assertThat(PositionSpec.parse("NOW", NEW_YORK)).isEqualTo(PositionSpec.Edge.NOW);
        assertThat(PositionSpec.parse("my-bin.000007：5000000000", NEW_YORK))
                .isEqualTo(new PositionSpec.Offset(new FilePosition("my-bin.000007", 5_000_000_000L)));
        assertThat(PositionSpec.parse("12345678-1234-1234-1234-123456789012:57", NEW_YORK))
                .isInstanceOf(PositionSpec.Gtids.class);
        assertThat(PositionSpec.parse("0-1-57,1-2-3", NEW_YORK)).isInstanceOf(PositionSpec.Gtids.class);
    }

    @Test
    void ordersFilesByTheirNumber() {
        assertThat(new FilePosition("binlog.999999", 900)).isLessThan(new FilePosition("binlog.1000000", 4));
    }

    @Property(seed = "2", tries = 2000)
    void anyTextIsAPositionOrIsRefused(
            @ForAll @StringLength(max = 24) @NumericChars @Chars({'-', ':', ' ', 'T', '.', ',', '+', 'Z'})
                    String typed) {
        try {
            assertThat(PositionSpec.parse(typed, NEW_YORK)).isNotNull();
        } catch (InvalidInputException refusal) {
            assertThat(refusal.cure()).isNotEmpty();
        }
    }
}
