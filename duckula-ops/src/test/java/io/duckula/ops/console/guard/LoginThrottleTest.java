package io.duckula.ops.console.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoginThrottleTest {
    private Instant now = Instant.EPOCH;
    private final LoginThrottle throttle = new LoginThrottle(() -> now);

    @Test
    void stopsOneNameAtOneAddressForFiveMinutes() {
        assertThat(allowed(9, each -> each % 2 == 0 ? "ann" : " ＡNN", each -> "here"))
                .isEqualTo(5);
        assertThat(throttle.begin("ann", "there")).isTrue();
        assertThat(throttle.begin("bob", "here")).isTrue();

        now = now.plusSeconds(299);
        assertThat(throttle.begin("ann", "here")).isFalse();
        now = now.plusSeconds(1);
        assertThat(throttle.begin("ann", "here")).isTrue();
    }

    @Test
    void stopsManyNamesAtOneAddressAndOneNameAtMany() {
        assertThat(allowed(99, each -> "name" + each, each -> "here")).isEqualTo(30);
        assertThat(allowed(99, each -> "ann", each -> "address" + each)).isEqualTo(50);
    }

    @Test
    void aSuccessForgivesOnlyItsOwnName() {
        allowed(5, each -> "ann", each -> "here");
        allowed(5, each -> "bob", each -> "here");

        throttle.succeeded("bob", "here");

        assertThat(throttle.begin("bob", "here")).isTrue();
        assertThat(throttle.begin("ann", "here")).isFalse();
    }

    private long allowed(int attempts, IntFunction<String> name, IntFunction<String> address) {
        return IntStream.range(0, attempts)
                .filter(each -> throttle.begin(name.apply(each), address.apply(each)))
                .count();
    }
}
