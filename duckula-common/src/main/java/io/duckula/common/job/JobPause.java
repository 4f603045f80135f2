package io.duckula.common.job;

import io.duckula.common.Backoff;
import io.duckula.common.fence.OwnerList;
import io.duckula.common.zk.StoredJson;
import io.duckula.plugin.RetriableException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * Keeps other jobs from writing while one deletes in an area that they share, or repairs without a stream. Each of them has
 * an ephemeral node for that time, into which its processes write their names once they have stopped. They go on from their
 * checkpoints when it has gone, and first end the sessions of a holder that did not give the pause up itself.
 */
public final class JobPause implements AutoCloseable {
    private static final StoredJson<Stored> FORM = new StoredJson<>(Stored.class, 1);

    /**
     * @param holder the lock node of the process that needs the pause
     * @param epoch that of the holder's run
     * @param stopped the lock nodes of the processes that heed it
     */
    record Stored(String job, String holder, long epoch, List<String> stopped) {}

    private final JobLock lock;
    private final List<JobNodes> jobs;

    private final OwnerList.Owner owner;
    private final boolean nested;
    private boolean settled;

    private JobPause(JobLock lock, List<JobNodes> jobs, OwnerList.Owner owner, boolean nested) {
        this.nested = nested;
        this.lock = lock;
        this.jobs = jobs;
        this.owner = owner;
    }

    /** Asks the other processes of the holder's own job too. Gives null while another pause covers any of the jobs. */
    static @Nullable JobPause tryToBegin(JobLock lock, List<JobNodes> others, OwnerList.Owner owner) {
        List<JobNodes> jobs = Stream.concat(Stream.of(lock.nodes()), others.stream())
                .distinct()
                .toList();
        // An outer pause of the same holder keeps the node of its own job.
        Stored outer = read(lock, lock.nodes());
        JobPause pause = new JobPause(lock, jobs, owner, outer != null && outer.epoch == owner.epoch());
        jobs.forEach(job -> lock.session().ensure(job.layout().job(job.kind(), job.id())));
        byte[] content = FORM.write(new Stored(lock.nodes().name(), lock.path(), owner.epoch(), List.of()));
        AtomicBoolean taken = new AtomicBoolean();
        try {
            lock.write("pause the jobs beside " + lock.nodes().name(), zooKeeper -> {
                List<Op> creations = new ArrayList<>();
                for (JobNodes job : jobs) {
                    Stored present = decode(NodeOperations.read(zooKeeper, job.pause(), new Stat()), job);
                    taken.compareAndSet(false, present != null && present.epoch != owner.epoch());

                    if (present == null) {
                        creations.add(
                                Op.create(job.pause(), content, ZooDefs.Ids.CREATOR_ALL_ACL, CreateMode.EPHEMERAL));
                    }
                }
                return taken.get() ? List.of() : creations;
            });
            if (taken.get()) {
                return null;
            }
            pause.changeOwners(list -> list.with(owner));
            return pause;
        } catch (RuntimeException e) {
            pause.close();
            throw e;
        }
    }

    /** The job for which this process must write nothing now, or null. */
    static @Nullable String demandedOf(JobLock lock) {
        Stored pause = read(lock, lock.nodes());
        return pause == null || pause.holder.equals(lock.path()) ? null : pause.job;
    }

    /** Says that this process has stopped writing, until {@link #demandedOf} gives null. */
    static void heed(JobLock lock) {
        lock.update("pause " + lock.nodes().name(), lock.nodes().pause(), data -> {
            Stored pause = decode(data, lock.nodes());
            return pause == null || pause.stopped.contains(lock.path())
                    ? null
                    : FORM.write(new Stored(
                            pause.job,
                            pause.holder,
                            pause.epoch,
                            Stream.concat(pause.stopped.stream(), Stream.of(lock.path()))
                                    .toList()));
        });
    }

    private static @Nullable Stored read(JobLock lock, JobNodes job) {
        return decode(lock.read("the pause of " + job.name(), job.pause()), job);
    }

    private static @Nullable Stored decode(byte @Nullable [] data, JobNodes job) {
        return data == null ? null : FORM.read(data, "the pause of " + job.name());
    }

    /** Whether every process that could write has stopped. One that takes a lock later finds the pause before it starts. */
    public boolean isInEffect() {
        return jobs.stream().allMatch(job -> {
            List<String> queue =
                    List.copyOf(Contender.queue(lock.session(), job).keySet());
            List<String> holders = queue.isEmpty() || SharedLockDriver.isShared(queue.get(0))
                    ? queue.stream().takeWhile(SharedLockDriver::isShared).toList()
                    : queue.subList(0, 1);
            Stored pause = read(lock, job);
            return holders.stream()
                    .allMatch(node -> node.equals(lock.path()) || (pause != null && pause.stopped.contains(node)));
        });
    }

    /** Says that the target has answered every write that was made in this pause, so that no session needs ending. */
    public void settled() {
        settled = true;
    }

    private void changeOwners(UnaryOperator<OwnerList> change) {
        for (JobNodes job : jobs.subList(1, jobs.size())) {
            lock.update(
                    "store the owners of " + job.name(),
                    job.owners(),
                    data -> change.apply(OwnerList.read(data, job.name())).toBytes());
        }
    }

    /** Waits out an outage of ZooKeeper, which ends with the session at the latest, and that takes the nodes with it. */
    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        Backoff backoff = new Backoff();
        while (!tryToEnd() && lock.hasSession()) {
            interrupted |= !backoff.pause() && Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean tryToEnd() {
        try {
            if (settled && !lock.isLost()) {
                changeOwners(list -> list.without(owner::equals));
            }
            for (JobNodes job : jobs.subList(nested ? 1 : 0, jobs.size())) {
                Stat node = new Stat();
                byte[] data = lock.session().read(job.pause(), node);
                boolean ours = data != null && FORM.read(data, "the pause of " + job.name()).epoch == owner.epoch();
                if (ours && !lock.session().delete("end the pause of " + job.name(), job.pause(), node.getVersion())) {
                    return false;
                }
            }
            return true;
        } catch (RetriableException outage) {
            return false;
        }
    }
}
