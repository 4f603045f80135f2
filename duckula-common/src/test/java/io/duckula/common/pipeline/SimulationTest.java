package io.duckula.common.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.serializer.Serializer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/**
 * A random workload against a receiver that reports out of order from another thread, fails at random and, in some runs,
 * refuses one row for good.
 */
class SimulationTest {
    private static final int CHANGES = 3000;
    private static final int KEYS = 40;
    private static final int LARGEST_CHANGE = 2000;
    private static final int LARGEST_MESSAGE = 4000;

    @Property(tries = 40, seed = "20261225", shrinking = ShrinkingMode.OFF)
    void keepsItsGuaranteesUnderRandomFaults(@ForAll long seed) {
        Random random = new Random(seed);
        int badSerial = random.nextInt(3) == 0 ? 1 + random.nextInt(CHANGES) : -1;
        Target target = new Target(new Random(seed + 1), 1 + random.nextInt(6), badSerial);
        Serializer inflating = Rig.serializer(change -> new byte[(int) (change.version() * 31 % LARGEST_MESSAGE)]);
        List<Change> changes = IntStream.rangeClosed(1, CHANGES)
                .mapToObj(serial -> {
                    int key = random.nextInt(KEYS);
                    return Orders.update(random.nextInt(10) == 0 ? random.nextInt(KEYS) : key, key, serial * 2L + 1);
                })
                .toList();
        NavigableSet<Integer> positions = new TreeSet<>(Set.of(0, CHANGES));
        random.ints(CHANGES / 3, 1, CHANGES).forEach(positions::add);

        try (Rig rig = new Rig(new Route(List.of(), inflating, true, target))) {
            target.rig = rig;
            if (badSerial < 0) {
                feed(rig, changes, positions, random);
                assertThat(rig.pipeline.acknowledged()).isEqualTo(CHANGES);
                assertThat(target.rows).isEqualTo(fold(changes));
                assertThat(rig.count("update") + rig.count("insert")).isEqualTo(CHANGES);
                assertThat(rig.queueBytes()).isZero();
                assertThat(rig.outage).isNull();
            } else {
                assertThatThrownBy(() -> feed(rig, changes, positions, random))
                        .hasMessageContaining("at position p" + (badSerial * 2 + 1) + ".");
                assertThat(rig.pipeline.acknowledged()).isEqualTo(positions.lower(badSerial));
            }
            target.checkInvariants();
        }
        assertThat(target.violations).isEmpty();
    }

    private static void feed(Rig rig, List<Change> changes, Set<Integer> positions, Random random) {
        rig.sink.reached(0);
        for (int serial = 1; serial <= changes.size(); serial++) {
            rig.sink.emit(changes.get(serial - 1), random.nextInt(LARGEST_CHANGE));
            if (positions.contains(serial)) {
                rig.sink.reached(serial);
            }
            if (random.nextInt(20) == 0) {
                rig.sink.flush();
            }
        }
        rig.pipeline.finish();
    }

    private static Map<Integer, Long> fold(List<Change> changes) {
        Map<Integer, Long> rows = new HashMap<>();
        for (Change change : changes) {
            rows.remove((int) change.before().longValue(0));
            rows.put(Orders.id(change), change.version());
        }
        return rows;
    }

    /** Writes in the order sent and without regard to versions, so only the pipeline can keep a key's order. */
    private static final class Target extends Rig.ManualReceiver {
        final Map<Integer, Long> rows = new HashMap<>();
        final List<String> violations = new ArrayList<>();
        volatile Rig rig;
        private final Random random;
        private final int badSerial;
        private final BitSet reportedDurable = new BitSet();
        private final List<Runnable> reports = new ArrayList<>();
        private final Map<Batch, Integer> unreported = new IdentityHashMap<>();
        private final ExecutorService reporter = Executors.newSingleThreadExecutor();

        Target(Random random, int maxInFlight, int badSerial) {
            super(maxInFlight);
            this.random = random;
            this.badSerial = badSerial;
        }

        @Override
        public synchronized void send(Batch batch) {
            unreported.put(batch, batch.size());
            if (unreported.size() > maxBatchesInFlight()) {
                violations.add("too many batches in flight");
            }
            for (int index = 0; index < batch.size(); index++) {
                Runnable report = write(batch, index);
                reports.add(() -> {
                    unreported.compute(batch, (key, left) -> left == 1 ? null : left - 1);
                    report.run();
                });
                reporter.execute(this::reportOne);
            }
        }

        private Runnable write(Batch batch, int index) {
            Change change = batch.change(index);
            int serial = (int) (change.version() / 2);
            if (serial == badSerial) {
                return () -> batch.failed(index, new BadRowException("Bad.", "Mend it."));
            }
            if (random.nextInt(300) == 0) {
                return () -> batch.failed(index, new RetriableException("Busy.", "Wait."));
            }
            if (change.operation() == Operation.DELETE) {
                rows.remove(Orders.id(change));
                return () -> batch.durable(index);
            }
            rows.put(Orders.id(change), change.version());
            return () -> {
                reportedDurable.set(serial);
                batch.durable(index);
            };
        }

        private synchronized void reportOne() {
            reports.remove(random.nextInt(reports.size())).run();
            checkInvariants();
        }

        synchronized void checkInvariants() {
            Integer position = rig.pipeline.acknowledged();
            if (position != null && position >= reportedDurable.nextClearBit(1)) {
                violations.add("mark " + position + " was acknowledged early");
            }
            if (rig.queueBytes() > Rig.BACKLOG_BYTES * 5L / 2) {
                violations.add("holds " + rig.queueBytes() + " bytes");
            }
        }

        @Override
        public void close() {
            reporter.shutdown();
        }
    }
}
