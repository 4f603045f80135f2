package io.duckula.common.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.common.Backoff;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class LocalJobTest {
    private static final RetriableException DOWN = new RetriableException("It is down.", "Start it.");
    private static final FatalException PURGED = new FatalException("The log is purged.", "Dump again.");
    private static final FatalException REFUSED = new FatalException("The target refuses.", "Grant access.");

    private final LocalJob job = new LocalJob("test");
    private final ScriptedSource source = new ScriptedSource(job.context());
    private final RecordingReceiver receiver = new RecordingReceiver();
    private final Destination destination = Destination.of(receiver, null);

    @Test
    void runsToTheEndThenCheckpointsAndCloses() {
        source.insert(1, 2, 3);
        source.end();

        assertThat(job.run(source, destination)).isTrue();
        assertThat(receiver.ids).containsExactly(1, 2, 3);
        assertThat(checkpoint()).isEqualTo(3);
        assertThat(source.calls).containsExactly("prepare", "close");
        assertThat(receiver.closed).isTrue();
    }

    @Test
    void deliversWhatAFailingSourceHadEmitted() {
        source.insert(1, 2);
        source.fail(PURGED);

        assertThatThrownBy(() -> job.run(source, destination)).isSameAs(PURGED);
        assertThat(receiver.ids).containsExactly(1, 2);
        assertThat(checkpoint()).isEqualTo(2);
    }

    @Test
    void aFailureOfTheTargetStopsAnIdleSource() {
        receiver.failure = REFUSED;
        source.insert(1);

        assertThatThrownBy(() -> job.run(source, destination)).isSameAs(REFUSED);
        assertThat(checkpoint()).isNull();
        assertThat(source.calls).endsWith("close");
    }

    @Test
    void aFailedCheckpointStopsTheJob() {
        ScriptedSource unstorable = new ScriptedSource(job.context()) {
            @Override
            public void checkpoint(Integer acknowledged) {
                throw REFUSED;
            }
        };
        unstorable.insert(1);

        assertThatThrownBy(() -> job.run(unstorable, destination)).isSameAs(REFUSED);
    }

    @Test
    void retriesPreparingAndThenOpening() {
        ScriptedSource slow = new ScriptedSource(job.context()) {
            @Override
            public void prepare() {
                super.prepare();
                if (calls.size() < 2) {
                    throw DOWN;
                }
            }
        };
        slow.end();

        job.run(slow, context -> {
            slow.calls.add("open");
            if (slow.calls.size() < 4) {
                throw DOWN;
            }
            return destination.open(context);
        });

        assertThat(slow.calls).containsExactly("prepare", "prepare", "open", "open", "close");
    }

    @Test
    void aStopCutsShortAnOpenThatHangs() {
        boolean finished = job.run(source, context -> {
            CompletableFuture.runAsync(job::stop);
            new Backoff(Duration.ofHours(1), Duration.ofHours(1)).pause();
            throw DOWN;
        });

        assertThat(finished).isFalse();
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void aStopBeforeTheStartOnlyClosesTheSource() {
        job.stop();

        assertThat(job.run(source, destination)).isFalse();
        assertThat(source.calls).containsExactly("close");
    }

    @Test
    void aStopGivesUpOnATargetThatStaysDown() {
        CompletableFuture<Boolean> running = CompletableFuture.supplyAsync(() -> job.run(source, destination));
        source.insert(1);
        await().until(() -> !receiver.ids.isEmpty());
        receiver.failure = DOWN;
        source.insert(2);

        job.stop();

        assertThat(running.join()).isFalse();
        assertThat(checkpoint()).isEqualTo(1);
    }

    private @Nullable Integer checkpoint() {
        return ScriptedSource.storedMark(job.context().store());
    }
}
