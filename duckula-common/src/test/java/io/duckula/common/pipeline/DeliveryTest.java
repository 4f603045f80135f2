package io.duckula.common.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.common.pipeline.Rig.ManualReceiver;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Batching, acknowledgement, retries and back-pressure. */
@Timeout(60)
class DeliveryTest {
    private static final RetriableException DOWN = new RetriableException("The target is down.", "Start it.");
    private static final BadRowException BAD = new BadRowException("The note is too long.", "Shorten it.");

    @Test
    void mergesWhatPiledUpWhileTheReceiverWasBusy() throws Exception {
        ManualReceiver receiver = new ManualReceiver(1);
        try (Rig rig = new Rig(receiver)) {
            Batch first = sendAlone(rig, receiver, 1);
            for (int id = 2; id <= 4; id++) {
                rig.commit(id);
                rig.sink.flush();
            }
            first.allDurable();

            assertThat(Orders.ids(receiver.next())).containsExactly(2, 3, 4);
        }
    }

    @Test
    void acknowledgesOnlyTheUnbrokenPrefix() throws Exception {
        ManualReceiver receiver = new ManualReceiver(3);
        try (Rig rig = new Rig(receiver)) {
            Batch first = sendAlone(rig, receiver, 1);
            Batch second = sendAlone(rig, receiver, 2);
            Batch third = sendAlone(rig, receiver, 3);

            third.superseded(0);
            assertThat(rig.pipeline.acknowledged()).isNull();
            first.durable(0);
            assertThat(rig.pipeline.acknowledged()).isEqualTo(1);
            second.durable(0);
            assertThat(rig.pipeline.acknowledged()).isEqualTo(3);
            assertThat(rig.count("insert")).isEqualTo(3);
            assertThat(rig.count("superseded")).isEqualTo(1);
            assertThat(rig.queueBytes()).isZero();
        }
    }

    @Test
    void marksWithoutChangesAdvanceEvenIfTheSourceNeverFlushes() {
        ManualReceiver receiver = new ManualReceiver(1);
        try (Rig rig = new Rig(receiver)) {
            IntStream.rangeClosed(1, 5000).forEach(rig.sink::reached);

            await().until(() -> rig.pipeline.acknowledged() != null);
            rig.pipeline.finish();
            assertThat(rig.pipeline.acknowledged()).isEqualTo(5000);
            assertThat(receiver.batches).isEmpty();
        }
    }

    @Test
    void goesBackToTheFailedChangeOnceAllBatchesAreReported() throws Exception {
        ManualReceiver receiver = new ManualReceiver(2);
        try (Rig rig = new Rig(receiver)) {
            rig.commit(1);
            rig.commit(2);
            Batch first = sendAlone(rig, receiver, 3);
            Batch second = sendAlone(rig, receiver, 4);

            first.failed(1, DOWN);
            first.allDurable();
            await().until(() -> rig.outage == DOWN);
            assertThat(receiver.batches).isEmpty();
            second.allDurable();
            Batch repeated = receiver.next();
            Batch repeatedToo = receiver.next();

            assertThat(Orders.ids(repeated)).containsExactly(2, 3);
            assertThat(Orders.ids(repeatedToo)).containsExactly(4);
            assertThat(rig.pipeline.acknowledged()).isEqualTo(1);
            repeated.allDurable();
            repeatedToo.allDurable();
            assertThat(rig.pipeline.acknowledged()).isEqualTo(4);
            assertThat(rig.outage).isNull();
            assertThat(rig.count("insert")).isEqualTo(4);
            assertThat(rig.count("retries")).isEqualTo(1);
        }
    }

    @Test
    void aBadRowStopsTheJobAfterTheWholeTransactionsBeforeIt() throws Exception {
        ManualReceiver receiver = new ManualReceiver(1);
        try (Rig rig = new Rig(receiver)) {
            rig.commit(1, 2);
            rig.commit(3, 4);
            Batch batch = sendAlone(rig, receiver, 5);
            batch.failed(3, BAD);
            batch.allDurable();

            assertThat(rig.failure.join())
                    .isInstanceOf(FatalException.class)
                    .hasMessage("Cannot deliver the insert of shop.orders with key (id=4) at position p4."
                            + " The note is too long. Shorten it.");
            assertThat(rig.pipeline.acknowledged()).isEqualTo(2);
            assertThatThrownBy(() -> rig.commit(6)).isSameAs(rig.failure.join());
        }
    }

    @Test
    void changesThatFailedAlongWithABadRowAreSentAgainWithoutIt() {
        Receiver allOrNothing = new ManualReceiver(1) {
            @Override
            public void send(Batch batch) {
                int bad = Orders.ids(batch).indexOf(3);
                if (bad >= 0) {
                    batch.failed(bad, BAD);
                    throw DOWN;
                }
                batch.allDurable();
            }
        };
        try (Rig rig = new Rig(allOrNothing)) {
            IntStream.rangeClosed(1, 4).forEach(rig::commit);

            assertThatThrownBy(rig.pipeline::finish).hasMessageContaining("(id=3)");
            assertThat(rig.pipeline.acknowledged()).isEqualTo(2);
        }
    }

    @Test
    void aDefectInTheReceiverIsFatal() {
        Receiver broken = new ManualReceiver(1) {
            @Override
            public void send(Batch batch) {
                throw new NoClassDefFoundError("org/example/Missing");
            }
        };
        try (Rig rig = new Rig(broken)) {
            rig.commit(1);

            assertThatThrownBy(rig.pipeline::finish)
                    .isInstanceOf(FatalException.class)
                    .hasMessageContaining("org/example/Missing");
            assertThat(rig.pipeline.acknowledged()).isNull();
        }
    }

    @Test
    void aChangeLargerThanTheBudgetPassesAlone() throws Exception {
        ManualReceiver receiver = new ManualReceiver(5);
        try (Rig rig = new Rig(receiver)) {
            CompletableFuture<Void> source = CompletableFuture.runAsync(() -> {
                rig.commit(1);
                rig.sink.emit(Orders.insert(2), Integer.MAX_VALUE);
                rig.commit(3);
                rig.pipeline.finish();
            });

            for (int id = 1; id <= 3; id++) {
                Batch batch = receiver.next();
                assertThat(Orders.ids(batch)).containsExactly(id);
                assertThat(rig.count("insert")).isEqualTo(id - 1);
                assertThat(receiver.batches).isEmpty();
                batch.allDurable();
            }
            source.join();
        }
    }

    @Test
    void aSourceSleepsOnAFullRingUntilThePipelineIsAbandoned() throws Exception {
        try (Rig rig = new Rig(new ManualReceiver(1))) {
            CompletableFuture<RuntimeException> thrown = new CompletableFuture<>();
            Thread source = new Thread(() -> {
                try {
                    for (int id = 0; ; id++) {
                        rig.commit(id);
                        rig.sink.flush();
                    }
                } catch (RuntimeException failure) {
                    thrown.complete(failure);
                }
            });
            source.start();

            await().until(() -> source.getState() == Thread.State.WAITING);
            rig.pipeline.abandon();

            assertThat(thrown.get()).isInstanceOf(CancellationException.class);
            assertThat(rig.failure).isNotDone();
        }
    }

    @Test
    void sendsNothingWhileTheGateIsClosedOrItsTimeHasRunOut() throws Exception {
        ManualReceiver receiver = new ManualReceiver(5);
        try (Rig rig = new Rig(receiver)) {
            rig.permit.openUntil(System.nanoTime() - 1);
            rig.commit(1);
            rig.sink.flush();

            await().during(Duration.ofMillis(200)).until(receiver.batches::isEmpty);
            rig.permit.openUntil(System.nanoTime() + TimeUnit.HOURS.toNanos(1));
            assertThat(Orders.ids(receiver.next())).containsExactly(1);
        }
    }

    private static Batch sendAlone(Rig rig, ManualReceiver receiver, int id) throws InterruptedException {
        rig.commit(id);
        rig.sink.flush();
        return receiver.next();
    }
}
