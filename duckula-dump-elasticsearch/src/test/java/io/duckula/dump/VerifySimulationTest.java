package io.duckula.dump;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.job.Destination;
import io.duckula.common.job.LocalJob;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.dump.verify.Difference;
import io.duckula.dump.verify.Verification;
import io.duckula.dump.verify.VerifyInput;
import io.duckula.dump.verify.VerifyResult;
import io.duckula.dump.verify.Writers;
import io.duckula.plugin.change.Change;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.BeforeTry;
import org.jspecify.annotations.Nullable;

/** The decisions of verify and repair, with random damage to a target that a task has filled. */
class VerifySimulationTest {
    private static final int IDS = 200;

    private final Queue<Change> onTheirWay = new ConcurrentLinkedQueue<>();
    private final Map<Difference.Kind, Long> damage = new EnumMap<>(Difference.Kind.class);
    private MemorySource source;
    private MemoryIndex target;

    @BeforeTry
    void reset() {
        source = new MemorySource();
        target = new MemoryIndex(true);
        onTheirWay.clear();
        Stream.of(Difference.Kind.values()).forEach(kind -> damage.put(kind, 0L));
    }

    /** Damage by hand raises an entry's version above the source's, as it does in Elasticsearch. */
    private void fillAndDamage(Random random) {
        for (int id = 0; id < IDS; id++) {
            int fate = random.nextInt(10);
            Change change = source.write(id, fate < 2 ? null : "right");
            target.apply(change);
            long version = change.version() + (random.nextBoolean() ? 0 : IDS * 2 + random.nextInt(20));
            if (fate == 1) {
                damage(Difference.Kind.ORPHAN, id, "left behind", version);
            } else if (fate == 2) {
                damage(Difference.Kind.MISSING, id, null, version);
            } else if (fate == 3) {
                damage(Difference.Kind.CHANGED, id, "wrong", version);
            }
        }
    }

    private void damage(Difference.Kind kind, int id, @Nullable String note, long version) {
        target.put(id, note, version);
        damage.merge(kind, 1L, Long::sum);
    }

    /** Writes rows that have no damage, and holds their changes back as a task that lags does. */
    private void writeBehind(Random random, int count) {
        for (int write = 0; write < count; write++) {
            onTheirWay.add(
                    source.write(IDS + random.nextInt(30), random.nextInt(3) == 0 ? null : "note " + random.nextInt()));
        }
    }

    private boolean catchUp() {
        for (Change change = onTheirWay.poll(); change != null; change = onTheirWay.poll()) {
            target.apply(change);
        }
        return true;
    }

    private VerifyInput input(String instance, MemorySource rows) {
        return new VerifyInput(
                instance,
                rows::reader,
                () -> target,
                MemorySource::tables,
                (context, inspector) -> (change, output) -> output.accept(change));
    }

    private VerifyResult verify(
            boolean repair, Writers writers, @Nullable String unknownWriter, VerifyInput... others) {
        VerifyInput own = input("own", source);
        List<VerifyInput> all = Stream.concat(Stream.of(own), Stream.of(others)).toList();
        LocalJob job = new LocalJob("verify");
        Verification.Plan plan = new Verification.Plan(own, all, unknownWriter, writers, new ScanLimits(2, 25, 0));
        if (repair) {
            ShadowRepair repairing = new ShadowRepair(plan, Duration.ofHours(1), job.context());
            job.run(repairing, Destination.of(target, null));
            return repairing.result();
        }
        try (Verification verification = new Verification(plan, job.context(), job.context(), (table, rows) -> {})) {
            return verification.run(null);
        }
    }

    @Property(seed = "15", tries = 40)
    void itFindsTheDamageAndNothingThatIsOnItsWay(@ForAll long seed) {
        Random random = new Random(seed);
        fillAndDamage(random);
        writeBehind(random, 40);
        catchUp();
        writeBehind(random, 40);

        VerifyResult result = verify(false, this::catchUp, null);

        assertThat(result.counts()).isEqualTo(damage);
        assertThat(target.received).isEmpty();
    }

    @Property(seed = "15", tries = 20)
    void nothingIsCertainWhileTheWritersAreBehind(@ForAll long seed) {
        fillAndDamage(new Random(seed));

        VerifyResult result = verify(false, () -> false, null);

        assertThat(result.count(Difference.Kind.UNDECIDED))
                .isEqualTo(result.found())
                .isEqualTo(damage.values().stream().mapToLong(Long::longValue).sum());
    }

    @Property(seed = "15", tries = 20)
    void aRepairUnderWritesLeavesTheTargetEqual(@ForAll long seed) {
        Random random = new Random(seed);
        fillAndDamage(random);
        AtomicInteger bursts = new AtomicInteger(12);
        source.afterRead = () -> {
            synchronized (random) {
                writeBehind(random, bursts.decrementAndGet() > 0 ? 5 : 0);
            }
        };

        VerifyResult result = verify(true, this::catchUp, null);
        catchUp();

        assertThat(target.rows()).isEqualTo(source.rows());
        assertThat(result.remaining()).isZero();
    }

    @Property(seed = "15", tries = 20)
    void aRepairKeepsTheRowsOfAnotherInstance(@ForAll long seed) {
        Random random = new Random(seed);
        fillAndDamage(random);
        MemorySource shard = new MemorySource();
        random.ints(30, IDS, 2 * IDS).forEach(id -> target.apply(shard.write(id, "of the shard")));

        verify(true, Writers.IGNORED, null, input("shard", shard));

        Map<Integer, String> both = source.rows();
        both.putAll(shard.rows());
        assertThat(target.rows()).isEqualTo(both);
    }

    @Property(seed = "15", tries = 10)
    void nothingIsDeletedWhileAWriterCannotBeAsked(@ForAll long seed) {
        fillAndDamage(new Random(seed));

        VerifyResult result = verify(true, Writers.IGNORED, "a consumer has no instance");

        assertThat(result.remaining()).isEqualTo(damage.get(Difference.Kind.ORPHAN));
        assertThat(target.rows())
                .containsAllEntriesOf(source.rows())
                .hasSize(source.rows().size() + (int) result.remaining());
    }
}
