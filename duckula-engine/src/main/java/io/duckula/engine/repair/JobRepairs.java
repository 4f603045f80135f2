package io.duckula.engine.repair;

import io.duckula.common.job.Commits;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.MemoryJobStore;
import io.duckula.common.job.Repairs;
import io.duckula.common.pipeline.Merger;
import io.duckula.common.pipeline.Route;
import io.duckula.common.request.Cause;
import io.duckula.common.request.Request;
import io.duckula.common.request.RequestResult;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SyncPolicy;
import io.duckula.consumer.GroupProgress;
import io.duckula.dump.repair.CauseQueue;
import io.duckula.dump.repair.Inventory;
import io.duckula.dump.repair.RequestRun;
import io.duckula.dump.repair.RequestWorker;
import io.duckula.dump.repair.Waiter;
import io.duckula.engine.job.JobRows;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.receiver.Recovery;
import io.duckula.plugin.receiver.TargetKind;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The loads and repairs of one run of a stored job. */
public final class JobRepairs implements Repairs {
    /** A job that has a list of its tables finds these edits for each table by itself. */
    private static final Set<String> EDITS = Set.of("rules", "filters");

    private final ResolvedJob job;
    private final JobContext context;
    private final RunMode mode;
    private final boolean streams;
    private final List<JobRows> inputs;
    private final Waiter waiter = Waiter.real();
    private final Inventory inventory;
    private final CauseQueue causes;
    private final LocatedKeys keys;
    private final InventoryKeeper keeper;
    private final DocumentCauses documents;
    private final Merger merger;
    private final Recovery recovery;
    private volatile @Nullable SchemaSync schemas;
    private volatile boolean attached;
    private volatile boolean closed;
    private volatile @Nullable RequestWorker worker;

    /** It reads the job's state. */
    public JobRepairs(ResolvedJob job, JobContext context, RunMode mode) {
        this.job = job;
        this.context = context;
        this.mode = mode;
        this.streams = mode.request() == null;
        this.inputs = JobRows.of(job);
        this.inventory = new Inventory(keepsInventory() ? context.store() : new MemoryJobStore());
        this.causes = new CauseQueue(job.key(), policy(), inventory, context.requests(), waiter);
        this.keys = new LocatedKeys(job);
        this.documents = new DocumentCauses(job);
        this.keeper = new InventoryKeeper(job, inputs, inventory, keys, causes, context);
        this.merger = new Merger(keys, Merger.NOTED_BYTES, waiter::wake);
        this.recovery = new JobRecovery(
                job,
                context,
                inventory,
                keepsInventory() && policy() == SyncPolicy.OnDrift.REPAIR ? causes : null,
                () -> schemas);
    }

    /** For a dump that writes its rows itself, or has others do it. */
    public static Repairs ofDump(ResolvedJob dump, JobContext context) {
        return dump.writesToLog()
                ? Repairs.NONE
                : new Repairs() {
                    @Override
                    public Recovery recovery() {
                        return new JobRecovery(dump, context, new Inventory(new MemoryJobStore()), null, () -> null);
                    }

                    @Override
                    public Route attach(Route route) {
                        Inventory inventory = new Inventory(context.store());
                        CauseQueue causes = new CauseQueue(
                                dump.key(), SyncPolicy.OnDrift.KEEP, inventory, context.requests(), Waiter.real());
                        new InventoryKeeper(dump, JobRows.of(dump), inventory, new LocatedKeys(dump), causes, context)
                                .claimEmptyAreas();
                        return route;
                    }
                };
    }

    private boolean keepsInventory() {
        return job.streams() && !inputs.isEmpty() && !job.writesToLog();
    }

    /** Where two servers feed each other, neither has the rows that the other must have. */
    private SyncPolicy.OnDrift policy() {
        SyncPolicy.OnDrift policy = job.config().sync().onDrift();
        return job.config().isActiveActive() && policy == SyncPolicy.OnDrift.REPAIR ? SyncPolicy.OnDrift.STOP : policy;
    }

    @Override
    public void prepare() {
        if (!job.streams()) {
            return;
        }
        boolean loads =
                !inputs.isEmpty() && job.config().loadsFirst(job.engine().plugins());
        if (loads && !inventory.existed() && !hasStarted()) {
            context.requests()
                    .add(Request.automatic(
                            Request.Action.LOAD,
                            Request.FIRST_LOAD,
                            "The job starts for the first time.",
                            List.of(),
                            waiter.instant()));
        }
        if (streams && job.key().kind() == Kind.TASK) {
            context.requests().open().forEach(this::requireAllowed);
        }
        DumpOwners.displaceDumps(job, context);
    }

    private boolean hasStarted() {
        return job.spec() instanceof ConsumerSpec
                ? GroupProgress.hasStarted(context.store())
                : job.stream().position() != null;
    }

    private void requireAllowed(Request request) {
        FatalException obstacle = causes.obstacleIn(request);
        if (obstacle != null) {
            throw obstacle;
        }
    }

    @Override
    public Route attach(Route route) {
        if (keepsInventory()) {
            keeper.reconcile(context.requests().open().stream()
                    .anyMatch(request -> request.cause().equals(Request.FIRST_LOAD)));
            keeper.watch().look(waiter.instant());
            store();
        }
        attached = true;
        return followingDdl(keepsInventory() ? route.validating(keeper.noting(route.validator())) : route)
                .merging(merger);
    }

    private Route followingDdl(Route route) {
        if (mayFeedConsumers()) {
            TableEdits edits = new TableEdits(job, context);
            return route.haltingAt(ddl -> forward(ddl, edits));
        }
        if (!keepsInventory() || !SchemaFollower.isWantedBy(job)) {
            return route;
        }
        SchemaFollower follower = new SchemaFollower(job, inventory, causes, route);
        schemas = new SchemaSync(job, context, follower);
        return streams && job.key().kind() == Kind.TASK ? new TaskBarrier(job, context, follower).attach(route) : route;
    }

    /** It is stored before any row in the new shape is sent, so that a consumer which is refused such a row can tell why. */
    private void forward(Change ddl, TableEdits edits) {
        TableEdit edit = CauseForwarder.hasSchemaFollowers(job) ? edits.of(ddl) : null;
        if (edit != null) {
            causes.add(CauseForwarder.requestFor(edit, waiter.instant()));
            causes.store();
        }
    }

    @Override
    public Recovery recovery() {
        return recovery;
    }

    @Override
    public void run(Commits commits) {
        RequestSelector selector = new RequestSelector(job, context, mode, inputs, this::requireAllowed);
        RequestWork work = new RequestWork(job, context, inventory, keys, keeper.watch(), schemas);
        RequestWorker running = new RequestWorker(
                new RequestRun.Surroundings(
                        context, context.repairOutage(), context.requests(), merger, waiter, commits),
                new RequestWorker.Work() {
                    @Override
                    public boolean accepts(Request request) {
                        return selector.accepts(request, streams);
                    }

                    @Override
                    public boolean hasPassedCauseOf(Request request) {
                        return selector.hasPassedCauseOf(request);
                    }

                    @Override
                    public RequestResult carryOut(RequestRun run) {
                        RequestResult result = work.carryOut(run);
                        if (streams
                                && keepsInventory()
                                && !Cause.recurs(run.request().cause())) {
                            keeper.watch().lookNow(waiter.instant());
                        }
                        store();
                        return result;
                    }

                    @Override
                    public void idle() {
                        selector.idle(streams);
                        if (streams && keepsInventory()) {
                            keeper.watch().look(waiter.instant());
                        }
                        store();
                    }
                },
                mode.pacing());
        worker = running;
        try (selector) {
            if (!closed) {
                running.run();
            }
        } finally {
            keeper.watch().close();
        }
    }

    @Override
    public boolean raise(Cause cause) {
        if (!job.streams() || inputs.isEmpty()) {
            return false;
        }
        boolean taken = true;
        for (Cause each : documents.translate(cause, inventory::all)) {
            taken &= take(each);
        }
        return taken;
    }

    private boolean take(Cause cause) {
        if (isOnlyOfOutboxes(cause)) {
            // Events that were missed are the one thing that an outbox can lack, and it is never loaded.
            return !Cause.missesWrites(cause.kind());
        }
        Instant now = waiter.instant();
        List<TableName> keyed = cause.tables().stream().filter(this::isKeyed).toList();
        boolean inLog = cause.tables().isEmpty()
                ? job.config().rules().all().stream().anyMatch(job::isLog)
                : keyed.size() < cause.tables().size();
        boolean repaired = cause.tables().isEmpty() ? !job.writesToLog() : !keyed.isEmpty();
        if (repaired && job.config().isActiveActive() && cause.effect() == Cause.Effect.WRITTEN) {
            return false;
        }
        if (repaired && !isFoundByTheInventory(cause)) {
            causes.add(CauseQueue.repairOf(
                    new Cause(cause.kind(), keyed, cause.effect(), cause.message(), cause.cure()), now));
        }
        boolean settled = inLog && sendMissedRows(cause, now);
        if (!settled && mayFeedConsumers() && !documents.isFollowedByConsumers(cause)) {
            causes.add(CauseForwarder.requestFor(cause, now));
        }
        if (!attached) {
            causes.store();
        }
        // These are announced once, by a standing warning or by the preflight.
        return !inLog || settled || Cause.recurs(cause.kind());
    }

    private boolean isOnlyOfOutboxes(Cause cause) {
        return !cause.tables().isEmpty()
                && cause.tables().stream().map(job::ruleOf).allMatch(rule -> rule != null && Rules.isOutbox(rule));
    }

    private boolean isKeyed(TableName table) {
        Rule rule = job.ruleOf(table);
        return rule != null && !job.isLog(rule);
    }

    private boolean isFoundByTheInventory(Cause cause) {
        return EDITS.contains(cause.kind()) && inventory.existed();
    }

    private boolean mayFeedConsumers() {
        return job.key().kind() == Kind.TASK
                && job.config().targetKind(job.engine().plugins()) == TargetKind.LOG;
    }

    /** Has a log sent the rows whose writes it has missed, and returns whether it then lacks nothing. */
    private boolean sendMissedRows(Cause cause, Instant now) {
        if (!Cause.missesWrites(cause.kind())) {
            return false;
        }
        causes.add(Request.automatic(Request.Action.LOAD, cause.kind(), cause.message(), cause.tables(), now));
        return cause.effect() == Cause.Effect.WRITTEN;
    }

    @Override
    public boolean wouldRepair(Cause cause) {
        boolean inLog = cause.tables().isEmpty()
                ? job.config().rules().all().stream().anyMatch(job::isLog)
                : cause.tables().stream()
                        .flatMap(table -> Stream.ofNullable(job.ruleOf(table)))
                        .anyMatch(job::isLog);
        return isOnlyOfOutboxes(cause) || (!inLog && !inputs.isEmpty() && policy() != SyncPolicy.OnDrift.STOP);
    }

    /** A consumer stops only once it has delivered all before the cause, which {@link RequestSelector} finds out. */
    @Override
    public void requireNoObstacle() {
        if (streams && job.key().kind() == Kind.TASK) {
            causes.requireNoObstacle();
        }
    }

    @Override
    public void store() {
        causes.store();
        inventory.store();
    }

    @Override
    public void close() {
        closed = true;
        RequestWorker running = worker;
        if (running == null) {
            keeper.watch().close();
        } else {
            running.close();
        }
    }
}
