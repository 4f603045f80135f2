package io.duckula.dump.simulation;

import io.duckula.common.fence.OwnerList;
import io.duckula.common.pipeline.OutageListener;
import io.duckula.common.request.Request;
import io.duckula.common.request.RequestResult;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.SpecKey;
import io.duckula.dump.repair.AreaWriter;
import io.duckula.dump.repair.DeleteGuard;
import io.duckula.dump.repair.Feed;
import io.duckula.dump.repair.Inventory;
import io.duckula.dump.repair.Pacing;
import io.duckula.dump.repair.RequestRun;
import io.duckula.dump.repair.RequestWorker;
import io.duckula.dump.repair.TableRepair;
import io.duckula.dump.repair.Waiter;
import io.duckula.dump.verify.Verification;
import io.duckula.dump.verify.VerifyInput;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.business.Transformer;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The thread of an {@link Owner} that carries out requests. Each of its waits and reads lets the world move on. */
final class RequestThread implements Waiter, RequestWorker.Work, OutageListener {
    private final World world;
    private final Owner owner;
    private final Reader reader;
    private final Pacing pacing = new Pacing();
    private RequestWorker worker;
    private boolean hasLooked;

    RequestThread(World world, Owner owner) {
        this.world = world;
        this.owner = owner;
        this.reader = new Reader(world, owner);
    }

    /** Has the real worker carry out one request, if one is due and the worker is not at it further up the stack. */
    void runOnce() {
        if (worker != null || !owner.isWriting()) {
            return;
        }
        hasLooked = false;
        worker = new RequestWorker(
                new RequestRun.Surroundings(
                        world.context, this, owner.task.requests(owner::requireLock), owner.merger, this, () -> true),
                this,
                pacing);
        try {
            worker.run();
        } finally {
            worker = null;
        }
    }

    void close() {
        if (worker != null) {
            worker.close();
        }
    }

    @Override
    public void idle() {
        if (hasLooked) {
            close();
        }
        hasLooked = true;
        owner.causes.store();
    }

    @Override
    public boolean accepts(Request request) {
        return true;
    }

    @Override
    public boolean hasPassedCauseOf(Request request) {
        return true;
    }

    @Override
    public RequestResult carryOut(RequestRun run) {
        owner.hasRead = false;
        Task task = owner.task;
        Predicate<TableName> inScope =
                table -> task.writes(table) && run.request().scope().includes(table);
        VerifyInput all = input(
                table -> true,
                (change, output) -> world.writerOf(change.table()).filter().transform(change, output));
        List<AreaWriter> others = world.tasks.stream()
                .filter(other -> other != task)
                .map(other -> writer(other, () -> new Inventory(other.store).all()))
                .toList();
        DeleteGuard guard =
                new DeleteGuard(run, writer(task, owner.inventory::all), owner.inventory, others, this::whilePaused);
        TableRepair.carryOut(
                run,
                new Feed(() -> reader, unused -> reader.tables(inScope), world.limits, null, null),
                new TableRepair.Inspection(
                        stream -> new Verification.Plan(
                                input(inScope, owner.filter), List.of(all), null, stream, world.limits),
                        guard,
                        false));
        owner.inventory.store();
        return RequestResult.finished(run.now(), run.progress().rows(), null, List.of());
    }

    private VerifyInput input(Predicate<TableName> tables, Transformer filter) {
        return new VerifyInput(
                "shop",
                () -> reader,
                () -> world.target.inspector(owner),
                unused -> reader.tables(tables),
                (context, inspector) -> filter);
    }

    private static AreaWriter writer(Task task, Supplier<List<Inventory.Entry>> inventory) {
        return new AreaWriter(
                task.key,
                "shop",
                ZoneOffset.UTC,
                inventory,
                table -> task.writes(table) ? Database.RULE : null,
                table -> false,
                null);
    }

    /** As a pause in ZooKeeper, this ends with the holder's lock, and has the next owner of a paused task end the holder's sessions. */
    private void whilePaused(List<SpecKey> jobs, Runnable work) {
        List<Task> others = world.tasks.stream()
                .filter(task -> jobs.contains(task.key) && !world.omits(Omission.PAUSING_THE_OTHER_WRITERS))
                .toList();
        owner.requireLock();
        if (others.stream().anyMatch(task -> task.pausedBy != null || (task.holder != null && task.holder.isBusy()))) {
            throw new RetriableException("The other task cannot pause now.", "Try again.");
        }
        OwnerList.Owner former = owner.fence.asFormerOwner();
        for (Task other : others) {
            other.pausedBy = owner;
            other.owners = other.owners.with(former);
            Optional.ofNullable(other.holder).ifPresent(Owner::stop);
        }
        try {
            work.run();
            others.stream()
                    .filter(other -> other.pausedBy == owner)
                    .forEach(other -> other.owners = other.owners.without(former::equals));
        } finally {
            others.stream().filter(other -> other.pausedBy == owner).forEach(other -> other.pausedBy = null);
        }
    }

    @Override
    public Instant instant() {
        return world.now;
    }

    @Override
    public void pause(Duration longest) {
        world.now = world.now.plus(longest);
        world.step();
        world.takeSomeSteps();
    }

    @Override
    public void wake() {}

    @Override
    public void retrying(RetriableException outage) {}

    @Override
    public void recovered() {}
}
