package io.duckula.dump.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.fence.JobFence;
import io.duckula.common.fence.OwnerList;
import io.duckula.common.fence.OwnerStore;
import io.duckula.common.pipeline.MergePiece;
import io.duckula.common.pipeline.Merger;
import io.duckula.common.pipeline.Route;
import io.duckula.common.pipeline.SteppedPreparer;
import io.duckula.common.request.Cause;
import io.duckula.common.request.Request;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.SyncPolicy;
import io.duckula.dump.repair.CauseQueue;
import io.duckula.dump.repair.Inventory;
import io.duckula.plugin.Fence;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.UnaryOperator;

/** One run of a task in one process, which may go on after it has lost the lock. It stands in for the pipeline's thread, one step at a time. */
final class Owner implements OwnerStore, Receiver {
    final Task task;
    final JobFence fence;
    final Merger merger;
    final Inventory inventory;
    final CauseQueue causes;
    final Transformer filter;
    final RequestThread requests;

    /** Whether the request under way has read any rows. */
    boolean hasRead;

    private final World world;
    private final String process;
    private final SteppedPreparer preparer;
    private final Map<String, Table> definitions = new HashMap<>();
    private Target.Session session;
    private int read;
    private int acknowledged;
    private boolean busy;
    private boolean ended;

    Owner(World world, Task task) {
        this.world = world;
        this.task = task;
        task.holder = this;
        process = "process" + world.nextNumber();
        read = task.checkpoint;
        acknowledged = read;
        world.database.log.get(read - 1).after().forEach((name, content) -> definitions.put(name, content.table()));
        fence = new JobFence(this, task.key.toString(), false, this::end);
        merger = new Merger(this::keyOf, world.notedBytes, () -> {});
        filter = task.filter();
        preparer = new SteppedPreparer(new Route(List.of(filter), null, false, this).merging(merger));
        inventory = new Inventory(task.store(this::requireLock));
        requests = new RequestThread(world, this);
        causes = new CauseQueue(
                task.key, SyncPolicy.OnDrift.REPAIR, inventory, task.requests(this::requireLock), requests);
        task.tables.stream()
                .filter(name -> !inventory.existed())
                .forEach(
                        name -> list(world.database.log.get(0).after().get(name).table()));
        inventory.store();
    }

    private void list(Table table) {
        List<Inventory.PlacingColumn> columns = List.of(
                new Inventory.PlacingColumn("id", ColumnType.INT, true),
                new Inventory.PlacingColumn("code", ColumnType.INT, false));
        inventory.put(Inventory.Entry.of(TableName.of(table), columns, List.of(), "", "")
                .owned(Inventory.Ownership.OWNED));
    }

    private String keyOf(Row row) {
        boolean ofOrphan = row.table().columns().size() <= Database.NOTE || !row.isPresent(Database.NOTE);
        if ((world.omits(Omission.NOTING_BEFORE_THE_READ) && !hasRead)
                || (world.omits(Omission.SPARING_NOTED_ORPHANS) && ofOrphan)) {
            return null;
        }
        int column =
                world.omits(Omission.NOTING_BY_THE_TARGETS_KEY) && !ofOrphan ? Database.ID : world.target.keyColumn;
        String table = row.table().name();
        return (world.omits(Omission.NOTING_FOR_THE_WHOLE_AREA) ? table : Target.areaOf(table)) + ":"
                + row.text(column);
    }

    boolean hasEnded() {
        return ended;
    }

    /** Whether its pipeline is in the middle of a call, further up the stack. */
    boolean isBusy() {
        return busy;
    }

    boolean uses(Target.Session any) {
        return session == any;
    }

    boolean isWriting() {
        return session != null && !busy && !ended;
    }

    boolean hasDeliveredAll() {
        return isWriting() && task.checkpoint == world.database.log.size() && session.onTheirWay.isEmpty();
    }

    /** What it has sent stays on its way. */
    void end() {
        ended = true;
        requests.close();
        if (task.holder == this) {
            world.takeLockFrom(task);
        }
    }

    /** Stops as it does for a pause or for new specs, with all that it has sent acknowledged. */
    void stop() {
        while (session != null && !session.ended && !session.onTheirWay.isEmpty()) {
            session.onTheirWay.remove().run();
        }
        checkpoint();
        end();
    }

    /** Lets anything else happen. It throws if that has ended this process. */
    void interleave() {
        world.takeSomeSteps();
        if (ended) {
            throw new CancellationException();
        }
    }

    void step() {
        if (busy || ended) {
            return;
        }
        busy = true;
        try {
            if (session == null || session.ended) {
                connect();
            } else if (!merge() && read < world.database.log.size()) {
                take(world.database.log.get(read));
            }
        } catch (RetriableException | CancellationException former) {
            end();
        } finally {
            busy = false;
        }
    }

    /** Only a former owner finds its session ended, and what it had sent is lost, so its confirmation has to fail. */
    private void connect() {
        session = world.target.connect();
        boolean confirmsFirst = world.omits(Omission.REGISTERING_BEFORE_CONFIRMING);
        String[] name = new String[1];
        fence.establish(new Fence.Sessions() {
            @Override
            public String register(String owner) {
                interleave();
                name[0] = owner;
                session.name = confirmsFirst ? "" : owner;
                interleave();
                return owner;
            }

            @Override
            public void end(List<String> names) {
                world.freezeWhileConnecting(Owner.this);
                world.target.end(world.omits(Omission.ENDING_FORMER_SESSIONS) ? List.of() : names);
                interleave();
            }
        });
        session.name = name[0];
    }

    private boolean merge() {
        MergePiece piece = merger.isOpen()
                ? merger.next(
                        world.omits(Omission.WAITING_UNTIL_THE_STREAM_HAS_PASSED)
                                ? Long.MAX_VALUE
                                : Database.versionAfter(read) + 1)
                : null;
        if (piece == null) {
            return false;
        }
        if (piece.rows() == null) {
            sendAndWait(() -> {});
            merger.act(piece);
        } else {
            piece.rows().changes().forEach(change -> send(preparer.prepare(change, piece)));
            session.onTheirWay.add(piece::delivered);
        }
        return true;
    }

    private void take(Database.Commit commit) {
        for (Change change : commit.changes()) {
            if (!task.writes(TableName.of(change.table()))) {
                continue;
            }
            if (change.operation() == Operation.DDL) {
                follow(change);
            } else {
                send(preparer.prepare(change, null));
                merger.note(change, world.omits(Omission.NOTING_AFTER_THE_FILTERS) ? List.of(change) : List.of());
            }
        }
        Cause cause = commit.cause();
        if (cause != null && task.writes(cause.tables().get(0))) {
            raise(CauseQueue.repairOf(cause, world.now));
        }
        int position = ++read;
        session.onTheirWay.add(() -> acknowledged = position);
    }

    private void follow(Change ddl) {
        definitions.put(ddl.table().name(), ddl.table());
        list(ddl.table());
        inventory.update(
                TableName.of(ddl.table()),
                entry -> entry.dropped(ddl.schemaChange().kind() == SchemaChange.Kind.DROP));
        if (!world.omits(Omission.DISCARDING_AT_DDL)) {
            merger.note(ddl, List.of());
        }
    }

    private void raise(Request repair) {
        boolean absorbed = world.omits(Omission.ANOTHER_REPAIR_FOR_A_LATER_CAUSE)
                && task.requests().open().stream()
                        .anyMatch(open ->
                                open.action() == repair.action() && open.scope().covers(repair.scope()));
        if (!absorbed) {
            causes.add(repair);
        }
    }

    /** A copy that follows its schema could not take a row in another definition than the stream has come to. */
    private void send(List<Change> changes) {
        for (Change change : changes) {
            assertThat(change.table() == definitions.get(change.table().name()))
                    .as("a row has the stream's definition")
                    .isTrue();
            session.onTheirWay.add(() -> world.target.apply(change));
        }
    }

    void sendAndWait(Runnable write) {
        interleave();
        session.onTheirWay.add(write);
        while (!session.ended && !session.onTheirWay.isEmpty()) {
            world.step();
        }
        if (session.ended) {
            end();
        }
        interleave();
    }

    void checkpoint() {
        if (task.holder == this) {
            if (!world.omits(Omission.STORING_A_CAUSE_BEFORE_THE_CHECKPOINT)) {
                causes.store();
            }
            inventory.store();
            task.checkpoint = acknowledged;
        }
    }

    void requireLock() {
        if (task.holder != this) {
            throw new RetriableException("The lock is lost.", "Stand by.");
        }
    }

    @Override
    public String installation() {
        return "simulated";
    }

    @Override
    public String process() {
        return process;
    }

    @Override
    public Set<String> processes() {
        return Set.of(process);
    }

    @Override
    public long nextEpoch() {
        return world.nextNumber();
    }

    @Override
    public OwnerList update(UnaryOperator<OwnerList> change) {
        requireLock();
        task.owners = change.apply(task.owners);
        return task.owners;
    }

    @Override
    public boolean moves(Change update) {
        return !world.target.placeOf(update.before()).equals(world.target.placeOf(update.after()));
    }

    @Override
    public void send(Batch batch) {
        throw new UnsupportedOperationException("Changes are sent step by step");
    }

    @Override
    public void close() {}
}
