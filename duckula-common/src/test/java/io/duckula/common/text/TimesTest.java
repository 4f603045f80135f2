package io.duckula.common.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.InvalidInputException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    private static final ZoneId SHANGHAI = ZoneId.of("Asia/Shanghai");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-03-25T06:30:00Z",
                "2026-03-25 14:30",
                "2026/3/25  14:30:00.000",
                "2026.03.25 2:30 PM",
                "2026-03-25 15:30+09",
                "2026-03-25 06:30:00 UTC",
                "2026-03-25 14:30 GMT+8",
                "2026-03-25 14:30:00 +0800 CST",
                "2026-03-25 15:30 asia/tokyo",
                "2026-03-25T15:30+09:00[Asia/Tokyo]",
                "20260325T063000Z",
                "20260325143000",
                "2026年3月25日14时30分",
                "2026 年 3 月 25 日 下午2:30",
                "２０２６－０３－２５\u3000１４：３０",
                "“2026-03-25\u00a014:30”",
                "25 Mar 2026 14:30",
                "March 25th, 2026, 2:30pm",
                "Wed, 25 Mar 2026 06:30:00 GMT",
                "Wed Mar 25 06:30:00 UTC 2026",
                "25/03/2026 14:30",
                "3/25/2026 2:30 PM",
                "25.03.2026 14:30"
            })
    void readsTheCommonSpellings(String typed) {
        assertThat(Times.parse(typed, SHANGHAI)).isEqualTo(Instant.parse("2026-03-25T06:30:00Z"));
    }

    @ParameterizedTest
    @CsvSource({"2026-03-25, 00:00", "2026-03-25 12:05 AM, 00:05", "2026-03-25 12:05 PM, 12:05", "2026年3月25日 9点, 09:00"
    })
    void knowsMidnightFromNoon(String typed, String clock) {
        assertThat(Times.parse(typed, ZoneOffset.UTC)).isEqualTo(Instant.parse("2026-03-25T" + clock + ":00Z"));
    }

    @ParameterizedTest
    @CsvSource({
        "01/02/2026, either way",
        "1.2.2026 14:30, either way",
        "26-03-25 14:30, either way",
        "2026-11-01 01:30, happens twice",
        "2026-03-08 02:30, does not exist",
        "2026-03-25 14:30 CST, ambiguous",
        "Wed Mar 25 14:30:00 CST 2026, ambiguous",
        "2026-02-29, not a time",
        "2026-03-25 24:30, not a time",
        "2026-03-25 14:30 AM, not a time",
        "2026-03-25 noon, not a time",
        "2026-03-25 14:30 Asia/Shangai, Did you mean 'Asia/Shanghai'?"
    })
    void refusesWhatIsAmbiguousOrImpossible(String typed, String reason) {
        assertThatThrownBy(() -> Times.parse(typed, ZoneId.of("America/New_York")))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "14:30", "1772323200", "binlog.000001:4", "2026-03-25.000001:4"})
    void leavesOtherTextToItsCaller(String typed) {
        assertThat(Times.parse(typed, SHANGHAI)).isNull();
    }

    @Property(seed = "1", tries = 200)
    void aPrintedTimeReadsBack(@ForAll @LongRange(min = 700_000_000, max = 4_000_000_000L) long seconds) {
        Instant time = Instant.ofEpochSecond(seconds);
        for (String form : List.of(
                "uuuu/M/d H:mm:ss", "uuuuMMdd'T'HHmmssX", "EEE, d MMM uuuu HH:mm:ss xx", "MMMM d, uuuu h:mm:ss a VV")) {
            String typed = DateTimeFormatter.ofPattern(form, Locale.US).format(time.atZone(SHANGHAI));

            assertThat(Times.parse(typed, SHANGHAI)).as(typed).isEqualTo(time);
        }
    }

    @Test
    void readsLengthsOfTime() {
        assertThat(List.of("7200", "7200s", "120 MIN", "２h"))
                .map(Durations::parse)
                .containsOnly(Duration.ofHours(2));
        for (String typed : List.of("", "-1", "1.5h", "500ms")) {
            assertThatThrownBy(() -> Durations.parse(typed)).hasMessageContaining("not a length of time");
        }
    }
}
