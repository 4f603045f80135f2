package io.duckula.engine.repair;

import static java.util.Objects.requireNonNull;

import io.duckula.common.JobCodes;
import io.duckula.common.filter.Filter;
import io.duckula.common.job.Destination;
import io.duckula.common.job.LocalJob;
import io.duckula.common.job.Source;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.dump.Dump;
import io.duckula.dump.DumpProgress;
import io.duckula.dump.DumpSource;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.dump.verify.Verification;
import io.duckula.dump.verify.VerifyInput;
import io.duckula.dump.verify.VerifyResult;
import io.duckula.dump.verify.Writers;
import io.duckula.engine.transform.LookupContext;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.receiver.Inspector;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Dumps, compares or repairs some tables of one instance, in the process of a command.
 *
 * @param command names it in logs, and to whoever finds a lock taken
 * @param written makes of a row what the destination does
 * @param filters those that keep rows out of this load, though some job may write them
 * @param rivals locks out the jobs that must not write meanwhile
 */
public record SnapshotRun(
        String command,
        InstanceSpec instance,
        Dump dump,
        Destination destination,
        Function<PluginContext, Transformer> written,
        List<Filter> filters,
        Supplier<Dump.WriterLock> rivals,
        TargetWriters targetWriters) {
    public static final ScanLimits DEFAULT_LIMITS =
            new ScanLimits(DumpSpec.DEFAULT_READERS, DumpSpec.DEFAULT_CHUNK_ROWS, 0);

    /** Whether the target can be read back. It connects. */
    public boolean canCompare(Options options) {
        try (Inspector inspector = targetWriters.plugin(instance).inspect(options)) {
            return inspector != null;
        }
    }

    /** Sends every row, and returns how many there were. */
    public long send() {
        LocalJob job = new LocalJob(command);
        run(job, new DumpSource(dump, own().source(), rivals.get(), job.context()));
        return requireNonNull(DumpProgress.read(job.context().store())).rows();
    }

    public VerifyResult compare(Writers writers) {
        try (Verification verification =
                new Verification(plan(writers), Dump.WriterLock.NONE, new LocalJob(command).context())) {
            verification.compare();
            return verification.result();
        }
    }

    public VerifyResult repair(Writers writers) {
        LocalJob job = new LocalJob(command);
        Verification verification = new Verification(plan(writers), rivals.get(), job.context());
        run(job, verification);
        return verification.result();
    }

    /** The job is not told the source's version, so an entry that was raised by hand is passed over, for a repair to repair. */
    private void run(LocalJob job, Source<?> source) {
        boolean finished;
        try (LookupContext lookups = new LookupContext(job.context(), targetWriters.queries(instance))) {
            finished = job.run(source, context -> destination.open(lookups));
        }
        if (!finished) {
            throw new FatalException(
                    JobCodes.INTERRUPTED, "`duckula " + command + "` was interrupted.", "Run it again.");
        }
    }

    private VerifyInput own() {
        return targetWriters.feed(instance, dump.tables(), (context, inspector) -> written.apply(context));
    }

    private Verification.Plan plan(Writers writers) {
        List<VerifyInput> all = targetWriters.instances().stream()
                .map(each -> targetWriters.feed(
                        each,
                        reader -> targetWriters.tables(each, reader),
                        (context, inspector) -> targetWriters.written(each, context, inspector)))
                .toList();
        return new Verification.Plan(
                own(), all, targetWriters.unknownWriter(), writers, dump.limits(), dump.tombstoneLifetime());
    }
}
