package io.duckula.engine;

import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.dump.Dump;
import io.duckula.engine.assembly.Dumps;
import io.duckula.engine.assembly.StoredJobDefinition;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.repair.RepairResult;
import io.duckula.engine.repair.RepairService;
import io.duckula.engine.repair.SnapshotRun;
import io.duckula.plugin.InvalidInputException;
import java.time.Duration;

/** Compares the target of a dump with its source, in this process. */
public final class Verify {
    private final RepairService repairs;
    private final SnapshotRun load;
    private final VerifyHistory results;

    Verify(String dumpId, EngineContext engine) {
        DumpSpec spec = engine.specs().get(DumpSpec.class, dumpId);
        StoredJobDefinition job = new StoredJobDefinition(spec.key(), engine);
        Dump dump = new Dumps(engine).dump(spec, job.config());
        this.results = new VerifyHistory(engine.session(), dumpId);
        this.repairs = new RepairService(engine);
        this.load = repairs.load("verify " + dumpId, job, dump.tables(), dump.limits());
        MiddlewareSpec target = job.config().middleware();
        if (!load.canCompare(target.options())) {
            throw new InvalidInputException(
                    spec.key() + " writes to " + target.key() + ", and a target of the type " + target.type()
                            + " cannot be read back and compared.",
                    "Verify a dump into the place where the rows end up, or send them again with `duckula run dump "
                            + dumpId + "`.");
        }
        load.targetWriters().requireTrueValues();
    }

    /** Changes nothing at the target. {@code wait} bounds each wait for the running writers. */
    public RepairResult compare(Duration wait) {
        return kept(repairs.compare(load, wait), false);
    }

    /** As {@link #compare}, but repairs what it finds, and clears the warnings that this settles. */
    public RepairResult repair(Duration wait) {
        return kept(repairs.repair(load, repairs.warnings(load), wait, true), true);
    }

    private RepairResult kept(RepairResult result, boolean repaired) {
        results.add(VerifyHistory.Result.of(result, repaired));
        return result;
    }
}
