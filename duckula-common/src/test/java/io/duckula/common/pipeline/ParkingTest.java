package io.duckula.common.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.serializer.Serializer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A pipeline that has a place for bad rows. */
@Timeout(120)
class ParkingTest {
    private static final BadRowException REFUSAL = new BadRowException("It does not fit.", "Change it.");

    private final List<Integer> parked = Collections.synchronizedList(new ArrayList<>());
    private final BadRows place = (change, reason) -> parked.add(Orders.id(change));

    @Test
    void noMarkPassesABadRowBeforeItIsStored() throws InterruptedException {
        Rig.ManualReceiver receiver = new Rig.ManualReceiver(1);
        AtomicBoolean reachable = new AtomicBoolean();
        try (Rig rig = new Rig(route(receiver).parking((change, reason) -> {
            if (!reachable.get()) {
                throw new RetriableException("The store is down.", "Start it.");
            }
            place.park(change, reason);
        }))) {
            IntStream.rangeClosed(1, 3).forEach(rig::commit);
            rig.sink.flush();
            Batch batch = receiver.next();
            batch.failed(1, REFUSAL);
            batch.allDurable();
            await().atMost(Duration.ofMinutes(1)).until(() -> rig.outage != null);
            assertThat(rig.pipeline.acknowledged()).isEqualTo(1);

            reachable.set(true);
            rig.pipeline.finish();

            assertThat(parked).containsExactly(2);
            assertThat(receiver.batches).isEmpty();
            assertThat(List.of(rig.count("insert"), rig.count("parked"), rig.queueBytes()))
                    .containsExactly(2L, 1L, 0L);
            assertThat(rig.pipeline.acknowledged()).isEqualTo(3);
            assertThat(rig.outage).isNull();
        }
    }

    @Test
    void aReceiverThatFailsWholeBatchesLosesOnlyTheRowsToBlame() {
        List<Integer> delivered = new ArrayList<>();
        Receiver receiver = new Rig.ManualReceiver(4) {
            @Override
            public void send(Batch batch) {
                if (Orders.ids(batch).stream().anyMatch(id -> id % 40 == 0)) {
                    throw REFUSAL;
                }
                delivered.addAll(Orders.ids(batch));
                batch.allDurable();
            }
        };
        try (Rig rig = new Rig(route(receiver).parking(place))) {
            rig.commit(IntStream.rangeClosed(1, 100).toArray());
            rig.pipeline.finish();
        }
        assertThat(parked).containsExactly(40, 80);
        assertThat(Set.copyOf(delivered)).hasSize(98);
    }

    @Test
    void whatATransformerOrASerializerRefusesIsParkedAsTheSourceGaveIt() {
        Transformer doubling = (change, output) -> {
            output.accept(change);
            if (Orders.id(change) == 2) {
                throw REFUSAL;
            }
            output.accept(Orders.insert(Orders.id(change) * 10));
        };
        Serializer picky = Rig.serializer(change -> {
            if (Orders.id(change) == 30) {
                throw REFUSAL;
            }
            return new byte[1];
        });
        Rig.EagerReceiver receiver = new Rig.EagerReceiver();
        try (Rig rig = new Rig(new Route(List.of(doubling), picky, true, receiver).parking(place))) {
            rig.commit(1, 2, 3, 4);
            rig.pipeline.finish();
        }
        assertThat(parked).containsExactly(2, 3);
        assertThat(receiver.received()).extracting(Orders::id).containsExactly(1, 10, 4, 40);
    }

    @Test
    void aRowThatCannotBeKeptStopsTheJob() throws InterruptedException {
        Rig.ManualReceiver receiver = new Rig.ManualReceiver(1);
        try (Rig rig = new Rig(route(receiver).parking((change, reason) -> {
            throw new BadRowException("There is no room.", "Make some.");
        }))) {
            rig.commit(7);
            rig.sink.flush();
            receiver.next().allFailed(REFUSAL);

            assertThat(rig.failure.join())
                    .isInstanceOf(FatalException.class)
                    .hasMessageContainingAll("id=7", "no room");
            assertThat(rig.pipeline.acknowledged()).isNull();
        }
    }

    private static Route route(Receiver receiver) {
        return new Route(List.of(), null, true, receiver);
    }
}
