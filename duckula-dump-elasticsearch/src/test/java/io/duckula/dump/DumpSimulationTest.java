package io.duckula.dump;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.duckula.common.job.Destination;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.LocalJob;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.plugin.FatalException;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.Assume;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.BeforeTry;
import org.jspecify.annotations.Nullable;

/** A dump's decisions, with random rows, limits and writes. The seed fixes those; the readers' threads still interleave freely. */
class DumpSimulationTest {
    private static final int IDS = 300;

    private MemorySource source;

    @BeforeTry
    void emptySource() {
        source = new MemorySource();
    }

    private ScanLimits fill(Random random) {
        random.ints(random.nextInt(IDS), 0, IDS).forEach(id -> source.write(id, "first"));
        return new ScanLimits(1 + random.nextInt(4), 1 + random.nextInt(40), 0);
    }

    private DumpSource dump(ScanLimits limits, @Nullable Duration tombstones, JobContext context) {
        return new DumpSource(
                new Dump(MemorySource::tables, limits, "test", tombstones, Map::of), source::reader, context);
    }

    private void run(ScanLimits limits, @Nullable Duration tombstones, MemoryIndex target) {
        LocalJob job = new LocalJob("dump");
        assertThat(job.run(dump(limits, tombstones, job.context()), Destination.of(target, null)))
                .isTrue();
    }

    @Example
    void anEmptyTableEndsAtOnce() {
        MemoryIndex target = new MemoryIndex(true);

        run(new ScanLimits(2, 10, 0), null, target);

        assertThat(target.received).isEmpty();
    }

    @Property(seed = "15", tries = 30)
    void aQuietTableArrivesOnceAndInOrder(@ForAll long seed) {
        MemoryIndex target = new MemoryIndex(true);

        run(fill(new Random(seed)), null, target);

        assertThat(target.received).containsExactlyElementsOf(source.rows().keySet());
    }

    /** A target that forgets deletes at once would take each overtaken row back, unless the dump reads it again. */
    @Property(seed = "15", tries = 60)
    void aTaskThatOvertakesReadsLeavesTheTargetEqual(@ForAll long seed, @ForAll boolean remembersDeletes) {
        Random random = new Random(seed);
        ScanLimits limits = fill(random);
        MemoryIndex target = new MemoryIndex(remembersDeletes);
        AtomicInteger writes = new AtomicInteger(150);
        source.afterRead = () -> {
            synchronized (random) {
                for (int burst = 0; burst < 20 && writes.decrementAndGet() > 0; burst++) {
                    target.apply(source.write(random.nextInt(IDS), random.nextBoolean() ? null : "write " + writes));
                }
            }
        };

        run(limits, remembersDeletes ? Duration.ofHours(1) : Duration.ZERO, target);

        assertThat(target.rows()).isEqualTo(source.rows());
    }

    @Property(seed = "15", tries = 30)
    void aFailedDumpResumesAfterItsLastDeliveredChunk(@ForAll long seed) {
        Random random = new Random(seed);
        ScanLimits limits = fill(random);
        MemoryIndex target = new MemoryIndex(true);
        int failsAfter = random.nextInt(IDS / 3);
        target.beforeBatch = () -> {
            if (target.received.size() >= failsAfter) {
                throw new FatalException("The target has failed.", "Run the dump again.");
            }
        };
        LocalJob first = new LocalJob("dump");
        Throwable failure =
                catchThrowable(() -> first.run(dump(limits, null, first.context()), Destination.of(target, null)));
        Assume.that(failure instanceof FatalException);
        long stored = DumpProgress.read(first.context().store()).rows();
        int delivered = target.received.size();

        target.beforeBatch = () -> {};
        new LocalJob("dump").run(dump(limits, null, first.context()), Destination.of(target, null));

        assertThat(target.rows()).isEqualTo(source.rows());
        assertThat(stored).isBetween((long) delivered - limits.chunkRows(), (long) delivered);
        assertThat(target.received).hasSize(delivered + source.rows().size() - (int) stored);
    }

    @Property(seed = "15", tries = 30)
    void aChangeOfTheKeyLosesNoRow(@ForAll long seed) {
        Random random = new Random(seed);
        ScanLimits limits = fill(random);
        MemoryIndex target = new MemoryIndex(true);
        AtomicInteger readsLeft = new AtomicInteger(1 + random.nextInt(4));
        source.afterRead = () -> {
            if (readsLeft.decrementAndGet() == 0) {
                source.redefineKey();
            }
        };

        run(limits, null, target);

        assertThat(target.rows()).isEqualTo(source.rows());
    }
}
