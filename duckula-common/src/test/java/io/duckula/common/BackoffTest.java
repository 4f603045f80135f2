package io.duckula.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackoffTest {
    @Test
    void doublesUpToTheCapAndStartsOverAfterAReset() {
        Backoff backoff = new Backoff(Duration.ofMillis(100), Duration.ofMillis(500));

        assertThat(Stream.generate(backoff::advance).limit(5).map(Duration::toMillis))
                .containsExactly(100L, 200L, 400L, 500L, 500L);
        backoff.reset();
        assertThat(backoff.advance()).hasMillis(100);
    }

    @Test
    void stopEndsTheCurrentPauseAndAllLaterOnes() {
        Backoff backoff = new Backoff(Duration.ofHours(1), Duration.ofHours(1));
        CompletableFuture<Boolean> pausing = CompletableFuture.supplyAsync(backoff::pause);

        backoff.stop();

        assertThat(pausing.join()).isFalse();
        assertThat(backoff.pause()).isFalse();
    }

    @Test
    void anInterruptEndsThePauseAndStaysSet() {
        Thread.currentThread().interrupt();

        assertThat(new Backoff(Duration.ofHours(1), Duration.ofHours(1)).pause())
                .isFalse();
        assertThat(Thread.interrupted()).isTrue();
    }
}
