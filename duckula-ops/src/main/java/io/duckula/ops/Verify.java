package io.duckula.ops;

import io.duckula.common.Installation;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.dump.Dump;
import io.duckula.ops.heal.Healing;
import io.duckula.ops.heal.Healings;
import io.duckula.ops.heal.Load;
import io.duckula.ops.wiring.Dumps;
import io.duckula.ops.wiring.JobSources;
import io.duckula.ops.wiring.StoredDefinition;
import io.duckula.plugin.InvalidInputException;
import java.time.Duration;

/** Compares the target of a dump with its source, in this process. */
public final class Verify {
    private final Healings healings;
    private final Load load;
    private final Verifications results;

    /**
     * Connects to the target.
     *
     * @throws InvalidInputException if there is no such dump, or its target cannot be read back
     */
    public Verify(
            String dumpId, ZooKeeperSession session, SpecStore specs, Installation installation, Plugins plugins) {
        DumpSpec spec = specs.get(DumpSpec.class, dumpId);
        JobSources sources = new JobSources(session, specs, installation);
        StoredDefinition job = new StoredDefinition(spec.key(), session, specs, sources, plugins);
        Dump dump = new Dumps(session, specs, sources, plugins).dump(spec, job.delivery());
        this.results = new Verifications(session, dumpId);
        this.healings = new Healings(specs, sources, plugins);
        this.load = healings.load("verify " + dumpId, job, dump.tables(), dump.limits());
        MiddlewareSpec target = job.delivery().middleware();
        if (!load.canCompare(target.options())) {
            throw new InvalidInputException(
                    spec.key() + " writes to " + target.key() + ", and a target of the type " + target.type()
                            + " cannot be read back and compared.",
                    "Verify a dump into the place where the rows end up, or send them again with `duckula run dump "
                            + dumpId + "`.");
        }
        load.feeds().requireTrueValues();
    }

    /** Changes nothing at the target. {@code wait} bounds each wait for the running writers. */
    public Healing compare(Duration wait) {
        return kept(healings.compare(load, wait), false);
    }

    /** As {@link #compare}, but heals what it finds, and clears the warnings that this settles. */
    public Healing repair(Duration wait) {
        return kept(healings.repair(load, healings.warnings(load), wait, true), true);
    }

    private Healing kept(Healing healing, boolean repaired) {
        results.add(Verifications.Result.of(healing, repaired));
        return healing;
    }
}
