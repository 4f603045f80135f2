package io.duckula.common.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.duckula.common.pipeline.Rig.EagerReceiver;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.serializer.Serializer;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What happens to a change between the source and the receiver. */
@Timeout(60)
class PreparationTest {
    private final EagerReceiver receiver = new EagerReceiver();

    @Test
    void splitsAnUpdateThatMovesItsRow() {
        try (Rig rig = new Rig(receiver)) {
            rig.sink.emit(Orders.update(1, 1, 11), 10);
            rig.sink.emit(Orders.update(1, 2, 13).needingLookup(), 10);
            rig.pipeline.finish();
        }

        assertThat(receiver.received())
                .extracting(Change::operation, Orders::id, Change::version, Change::needsLookup)
                .containsExactly(
                        tuple(Operation.UPDATE, 1, 11L, false),
                        tuple(Operation.DELETE, 1, 12L, true),
                        tuple(Operation.INSERT, 2, 13L, true));
    }

    @Test
    void sendsDdlOnlyIfTheReceiverWantsItAndTheFormatCarriesIt() {
        for (boolean carriesDdl : List.of(false, true)) {
            try (Rig rig = new Rig(new Route(List.of(), null, carriesDdl, receiver))) {
                rig.sink.emit(Orders.ddl(SchemaChange.Kind.TRUNCATE), 10);
                rig.sink.emit(Orders.ddl(SchemaChange.Kind.ALTER), 10);
                rig.sink.reached(7);
                rig.pipeline.finish();

                assertThat(rig.pipeline.acknowledged()).isEqualTo(7);
                assertThat(receiver.received()).hasSize(carriesDdl ? 1 : 0);
            }
        }
        assertThat(receiver.received().get(0).schemaChange().kind()).isEqualTo(SchemaChange.Kind.TRUNCATE);
    }

    @Test
    void retriesOnlyTheTransformerThatFailedAndDiscardsItsEarlierOutput() {
        List<Integer> seenByFirst = new ArrayList<>();
        Transformer doubling = (change, output) -> {
            seenByFirst.add(Orders.id(change));
            output.accept(change);
            output.accept(Orders.insert(Orders.id(change) + 10));
        };
        AtomicInteger failuresLeft = new AtomicInteger(2);
        Transformer flaky = (change, output) -> {
            output.accept(change);
            if (Orders.id(change) == 12 && failuresLeft.getAndDecrement() > 0) {
                throw new RetriableException("The look-up failed.", "Wait.");
            }
        };
        try (Rig rig = new Rig(new Route(List.of(doubling, flaky), null, true, receiver))) {
            rig.commit(1, 2, 3);
            rig.pipeline.finish();

            assertThat(rig.count("retries")).isEqualTo(2);
            assertThat(rig.outage).isNull();
        }
        assertThat(seenByFirst).containsExactly(1, 2, 3);
        assertThat(receiver.received()).extracting(Orders::id).containsExactly(1, 11, 2, 12, 3, 13);
    }

    @Test
    void aRowThatTheFormatRefusesIsNotHalfSent() {
        Serializer picky = Rig.serializer(change -> {
            if (Orders.id(change) == 9) {
                throw new BadRowException("Nine cannot be written.", "Use another format.");
            }
            return change.row().bytes(0);
        });
        try (Rig rig = new Rig(new Route(List.of(), picky, true, receiver))) {
            rig.commit(1);
            rig.sink.emit(Orders.update(1, 9, 3), 10);
            rig.commit(4);

            assertThatThrownBy(rig.pipeline::finish).hasMessageContainingAll("update of shop.orders", "id=9", "p3");
            assertThat(rig.pipeline.acknowledged()).isEqualTo(1);
        }
        assertThat(receiver.received()).extracting(Change::operation).containsExactly(Operation.INSERT);
        assertThat(receiver.batches.remove().messages(0).get(0).value())
                .asString(UTF_8)
                .isEqualTo("1");
    }

    @Test
    void runsEachPluginUnderItsOwnClassLoader() throws IOException {
        Map<String, ClassLoader> seen = new ConcurrentHashMap<>();
        try (URLClassLoader loader = new URLClassLoader(new URL[0], getClass().getClassLoader())) {
            Transformer foreign = (Transformer) Proxy.newProxyInstance(
                    loader, new Class<?>[] {Transformer.class}, (proxy, method, arguments) -> {
                        seen.put(method.getName(), Thread.currentThread().getContextClassLoader());
                        return arguments == null
                                ? null
                                : method.invoke((Transformer) (c, out) -> out.accept(c), arguments);
                    });
            Serializer ours = Rig.serializer(change -> {
                seen.put("write", Thread.currentThread().getContextClassLoader());
                return new byte[0];
            });
            try (Rig rig = new Rig(new Route(List.of(foreign), ours, true, receiver))) {
                rig.commit(1);
                rig.pipeline.finish();
            }

            assertThat(seen)
                    .isEqualTo(Map.of(
                            "transform",
                            loader,
                            "close",
                            loader,
                            "write",
                            getClass().getClassLoader()));
            assertThat(Thread.currentThread().getContextClassLoader()).isNotSameAs(loader);
        }
    }
}
