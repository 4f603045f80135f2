package io.duckula.engine.repair;

import static java.util.Objects.requireNonNull;

import com.codahale.metrics.CachedGauge;
import io.duckula.common.JobCodes;
import io.duckula.common.job.JobContext;
import io.duckula.common.request.Cause;
import io.duckula.common.request.Request;
import io.duckula.common.request.RequestProgress;
import io.duckula.common.request.RequestResult;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableSelection;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SyncPolicy;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.dump.repair.AreaWriter;
import io.duckula.dump.repair.DeleteGuard;
import io.duckula.dump.repair.Feed;
import io.duckula.dump.repair.Inventory;
import io.duckula.dump.repair.RepairCodes;
import io.duckula.dump.repair.RequestRun;
import io.duckula.dump.repair.TableRepair;
import io.duckula.dump.verify.VerifyInput;
import io.duckula.dump.verify.VerifyResult;
import io.duckula.dump.verify.Writers;
import io.duckula.engine.code.OperationCodes;
import io.duckula.engine.config.JobTarget;
import io.duckula.engine.job.JobRows;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.engine.transform.ColumnNames;
import io.duckula.engine.transform.RenamingInspector;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Inspector;
import io.duckula.plugin.receiver.ReceiverPlugin;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts together what each of a job's requests reads, writes and compares. The worker's thread uses it. */
final class RequestWork {
    private static final Duration USUAL_WAIT = Duration.ofMinutes(1);

    private final ResolvedJob job;
    private final JobContext context;
    private final Inventory inventory;
    private final LocatedKeys keys;
    private final TargetWatch watch;
    private final @Nullable SchemaSync schemas;

    RequestWork(
            ResolvedJob job,
            JobContext context,
            Inventory inventory,
            LocatedKeys keys,
            TargetWatch watch,
            @Nullable SchemaSync schemas) {
        this.schemas = schemas;
        this.job = job;
        this.context = context;
        this.inventory = inventory;
        this.keys = keys;
        this.watch = watch;
    }

    RequestResult carryOut(RequestRun run) {
        Request request = run.request();
        if (request.action() == Request.Action.FORWARD) {
            CauseForwarder.forward(job, run);
            return RequestResult.finished(run.now(), 0, null, run.notes());
        }
        if (request.action() == Request.Action.REFRESH) {
            Refresh.carryOut(job, context, inventory, run);
            return RequestResult.finished(run.now(), run.progress().rows(), null, run.notes());
        }
        ResolvedJob subject = request.scope().job().isEmpty()
                ? job
                : ResolvedJob.of(
                        SpecKey.parse(request.scope().job()),
                        job.engine(),
                        request.scope().items());
        try (Pauses pauses = new Pauses(job, context, run)) {
            return request.action() == Request.Action.REPLAY
                    ? DeadLetterReplay.run(subject, job, context, run)
                    : repair(subject, run, pauses);
        }
    }

    private RequestResult repair(ResolvedJob subject, RequestRun run, Pauses pauses) {
        Request request = run.request();
        List<JobRows> inputs = JobRows.of(subject);
        if (inputs.isEmpty()) {
            throw new FatalException(
                    OperationCodes.VERIFY_IMPOSSIBLE,
                    "No task writes the topic of " + job.key() + " with true values, so its rows cannot be read again.",
                    "Load the target with a dump.");
        }
        if (schemas != null
                && subject.key().equals(job.key())
                && request.action() != Request.Action.VERIFY
                && !Cause.recurs(request.cause())) {
            inputs.forEach(rows -> schemas.run(rows, run, reader -> select(rows, request, reader, true)));
        }
        return request.action() == Request.Action.ALTER
                ? RequestResult.finished(run.now(), 0, null, run.notes())
                : repair(subject, inputs, run, pauses);
    }

    private RequestResult repair(ResolvedJob subject, List<JobRows> inputs, RequestRun run, Pauses pauses) {
        Request request = run.request();
        if (request.action() == Request.Action.RESYNC
                && request.scope().where().isEmpty()
                && RequestProgress.START.equals(request.progress())) {
            watch.adoptStamps(request.scope());
        }
        if (request.action().deletes()) {
            watch.forgetWrittenKeys(request.scope());
        }
        RequestResult.Comparison found = null;
        long ahead = 0;
        for (int index = run.progress().feed(); index < inputs.size(); index++) {
            if (index > run.progress().feed()) {
                run.begin(index, RequestProgress.Step.WRITING);
            }
            VerifyResult result = repair(inputs.get(index), run, pauses);
            if (result != null) {
                found = found == null ? result.toComparison() : found.plus(result.toComparison());
                ahead += result.ahead();
            }
        }
        if (request.action() == Request.Action.PRUNE) {
            watch.forgetWrittenKeys(request.scope());
        }
        if (ahead > 0) {
            run.note(ahead
                    + " repaired entries keep a version that the source has not reached, so the next change of their rows may be"
                    + " refused or ignored. Rebuild the index with `duckula reindex`.");
        }
        SettledWarnings.clear(job, subject, run, found);
        return RequestResult.finished(run.now(), run.progress().rows(), found, run.notes());
    }

    private @Nullable VerifyResult repair(JobRows rows, RequestRun run, Pauses pauses) {
        ResolvedJob subject = rows.job();
        Request request = run.request();

        ScanLimits limits = subject.spec() instanceof DumpSpec dump ? ScanLimits.of(dump) : ScanLimits.DEFAULT;
        if (job.writesToLog()) {
            try (SnapshotReader reader = rows.reader()) {
                keys.locate(rows.tables(rows.catalog(reader)));
            }
        }
        try (OwnStages stages = OwnStages.of(rows, job, context)) {
            Feed feed = new Feed(
                    rows::reader,
                    reader -> select(rows, request, reader, false),
                    limits,
                    stages.all(),
                    stages.parking());
            TargetWriters writers = request.action() == Request.Action.REWRITE ? null : inspectable(subject, run);
            if (writers == null) {
                TableRepair.carryOut(run, feed, null);
                requireNoDeletes(run);
                return null;
            }
            Duration wait = request.automatic()
                    ? USUAL_WAIT
                    : Duration.ofSeconds(request.scope().waitSeconds());
            try (LiveWriters live = new LiveWriters(job.engine(), writers, wait)) {
                TableRepair.Inspection inspection = new TableRepair.Inspection(
                        stream -> writers.plan(input(rows, request), catchingUp(request, stream, live), limits),
                        guard(rows, writers, run, pauses),
                        rows.task() != null);
                VerifyResult result = TableRepair.carryOut(run, feed, inspection);
                if (result != null && result.found() > 0 && !request.action().writesAllRows()) {
                    live.notes().forEach(run::note);
                }
                return result;
            }
        }
    }

    /** A resync is safe however far behind the other jobs are, and a consumer cannot catch up while it repairs. */
    private Writers catchingUp(Request request, Writers stream, LiveWriters live) {
        return request.action() == Request.Action.RESYNC || job.key().kind() == Kind.CONSUMER ? stream : live;
    }

    /** Unasked, a log is sent only a table whose writes it has missed, or one with a key in a first load that its spec demands. */
    private List<TableSelection> select(JobRows rows, Request request, SnapshotReader reader, boolean readBack) {
        Set<TableName> named = Set.copyOf(request.scope().tables());
        boolean demanded = request.cause().equals(Request.FIRST_LOAD)
                && Boolean.TRUE.equals(job.config().sync().snapshot());
        Predicate<Table> wanted = table -> (named.isEmpty() || named.contains(TableName.of(table)))
                && (!job.isLog(table.rule())
                        || (!readBack
                                && (!request.automatic()
                                        || Cause.missesWrites(request.cause())
                                        || (demanded && !table.key().isEmpty()))));
        String where = request.scope().where();
        return rows.select(reader, wanted).stream()
                .map(table ->
                        where.isEmpty() ? table : new TableSelection(table.request(), where, null, Long.MAX_VALUE))
                .toList();
    }

    /** Null, with a note, if what the job writes cannot be read back. */
    private @Nullable TargetWriters inspectable(ResolvedJob subject, RequestRun run) {
        boolean readable = !subject.writesToLog() && canInspect();
        if (!readable && run.request().action() != Request.Action.LOAD) {
            run.note("Orphans cannot be removed from a target of the type "
                    + job.config().middleware().type() + ", so rows whose deletion was never delivered remain there.");
        }
        return readable ? TargetWriters.around(job) : null;
    }

    private boolean canInspect() {
        try (Inspector inspector = job.inspect(null)) {
            return inspector != null;
        }
    }

    private void requireNoDeletes(RequestRun run) {
        Request request = run.request();
        if (request.automatic()
                && request.action().deletes()
                && job.config().sync().onDrift() != SyncPolicy.OnDrift.KEEP) {
            throw new FatalException(
                    RepairCodes.CANNOT_DELETE,
                    request.reason() + " " + String.join(" ", run.notes()),
                    "Correct the target by hand and cancel the repair with `duckula requests`, or give the job `onDrift: keep`.");
        }
    }

    private VerifyInput input(JobRows rows, Request request) {
        JobTarget target = job.target();
        ReceiverPlugin plugin = target.indexes()
                .bind(
                        job.engine()
                                .plugins()
                                .receiver(job.config().middleware().type()),
                        rows.instance().id());
        boolean deletes = request.action() != Request.Action.VERIFY;
        List<Transforms> path = rows.path();
        ColumnNames names = new ColumnNames(table -> path);
        return new VerifyInput(
                rows.instance().id(),
                rows::reader,
                () -> MessageInspector.around(
                        new RenamingInspector(
                                requireNonNull(
                                        deletes
                                                ? plugin.inspect(target.options(), context)
                                                : plugin.inspect(target.options())),
                                names),
                        rows.job()),
                reader -> select(rows, request, reader, true),
                (own, inspector) -> new WrittenRows(table -> List.of(path), job.engine(), own));
    }

    private DeleteGuard guard(JobRows rows, TargetWriters writers, RequestRun run, Pauses pauses) {
        List<AreaWriter> all = writers.writers().stream()
                .flatMap(writer -> writers.asAreaWriters(
                        writer, writer.key().equals(job.key()) ? inventory::all : storedTables(writer.key())))
                .toList();
        AreaWriter own = all.stream()
                .filter(writer -> writer.job().equals(job.key())
                        && writer.instance().equals(rows.instance().id()))
                .findFirst()
                .orElseThrow(() -> new RetriableException(
                        JobCodes.INTERRUPTED,
                        "The specs of " + job.key() + " have changed.",
                        "The job restarts by itself."));
        return new DeleteGuard(
                run,
                own,
                inventory,
                all.stream().filter(writer -> !writer.equals(own)).toList(),
                pauses);
    }

    /** Another job's list is read again after a second, in which that job may have met a DROP. */
    private Supplier<List<Inventory.Entry>> storedTables(SpecKey other) {
        CachedGauge<List<Inventory.Entry>> tables = new CachedGauge<>(1, TimeUnit.SECONDS) {
            @Override
            protected List<Inventory.Entry> loadValue() {
                // A dump follows no log, so its list would never show that a table was dropped.
                return other.kind() == Kind.DUMP
                        ? List.of()
                        : new Inventory(job.engine().job(other).readOnlyStore()).all();
            }
        };
        return tables::getValue;
    }
}
