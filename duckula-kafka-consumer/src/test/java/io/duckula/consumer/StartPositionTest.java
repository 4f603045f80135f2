package io.duckula.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.InvalidInputException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.NumericChars;
import org.junit.jupiter.api.Test;

class StartPositionTest {
    private static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");

    @Test
    void readsEveryForm() {
        assertThat(Stream.of("Earliest", "0", "latest", "-1", "12").map(text -> StartPosition.parse(text, ZONE)))
                .containsExactly(
                        StartPosition.Edge.EARLIEST,
                        StartPosition.Edge.EARLIEST,
                        StartPosition.Edge.LATEST,
                        StartPosition.Edge.LATEST,
                        new StartPosition.Offset(12));
        assertThat(Stream.of("2026-01-30T16:00:00Z", "2026-01-30T11:00-05:00", "2026-01-31 00:00:00", "2026-01-31")
                        .map(text -> StartPosition.parse(text, ZONE)))
                .containsOnly(new StartPosition.Time(Instant.parse("2026-01-30T16:00:00Z")));
    }

    @Test
    void refusesWhatIsAmbiguous() {
        assertThatThrownBy(() -> StartPosition.parse("2026-11-01 01:30", ZoneId.of("America/New_York")))
                .hasMessageContaining("happens twice");
        for (String digits : List.of("20260131", "1769788800", "1769788800000")) {
            assertThatThrownBy(() -> StartPosition.parse(digits, ZONE)).hasMessageContaining("an offset or a time");
            assertThat(StartPosition.parse("0" + digits, ZONE))
                    .isEqualTo(new StartPosition.Offset(Long.parseLong(digits)));
        }
    }

    @Property(seed = "4", tries = 200)
    void aPrintedTimeReadsBack(@ForAll @LongRange(max = 1L << 45) long millis) {
        Instant time = Instant.ofEpochMilli(millis);

        assertThat(StartPosition.parse(time.toString(), ZONE)).isEqualTo(new StartPosition.Time(time));
    }

    @Property(seed = "4", tries = 500)
    void anyTextIsAPositionOrBadInput(@ForAll @NumericChars @Chars({'-', ':', 'T', 'Z', '+', ' '}) String text) {
        try {
            assertThat(StartPosition.parse(text, ZONE)).isNotNull();
        } catch (InvalidInputException refused) {
            assertThat(refused.cure()).isNotBlank();
        }
    }
}
