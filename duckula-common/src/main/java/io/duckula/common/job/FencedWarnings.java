package io.duckula.common.job;

import static java.util.Objects.requireNonNull;

import io.duckula.common.Backoff;
import io.duckula.plugin.RetriableException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.data.Stat;

/**
 * The warnings of the process that holds the job's lock. An operator may clear some meanwhile, so every change starts
 * from the stored list and checks its version.
 */
final class FencedWarnings implements Warnings {
    private final JobLock lock;
    private final JobNodes nodes;

    FencedWarnings(JobLock lock) {
        this.lock = lock;
        this.nodes = lock.nodes();
    }

    @Override
    public boolean raise(String key, String message, String cure) {
        return !change(list -> list.with(key, message, cure, Instant.now())).contains(key);
    }

    @Override
    public void clear(String key) {
        change(list -> list.without(key));
    }

    /** Waits out an outage, since no checkpoint may pass the cause of a warning that is not stored. */
    private WarningList change(UnaryOperator<WarningList> edit) {
        Backoff backoff = new Backoff();
        while (true) {
            try {
                return tryChange(edit);
            } catch (RetriableException outage) {
                if (lock.isLost() || !backoff.pause()) {
                    throw outage;
                }
            }
        }
    }

    /** Returns the list as it was before. */
    private WarningList tryChange(UnaryOperator<WarningList> edit) {
        AtomicReference<WarningList> found = new AtomicReference<>();
        lock.write("store the warnings of " + nodes.name(), zooKeeper -> {
            Stat stat = new Stat();
            byte[] data = NodeOperations.read(zooKeeper, nodes.warnings(), stat);
            WarningList before = WarningList.read(data, nodes);
            found.set(before);
            WarningList after = edit.apply(before);
            if (after.equals(before)) {
                return List.of();
            }
            return List.of(
                    data == null
                            ? NodeOperations.create(nodes.warnings(), after.toBytes())
                            : Op.setData(nodes.warnings(), after.toBytes(), stat.getVersion()));
        });
        return requireNonNull(found.get());
    }
}
