package io.duckula.common.job;

import static java.util.Objects.requireNonNull;

import io.duckula.common.Backoff;
import io.duckula.plugin.RetriableException;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;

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
        lock.update("store the warnings of " + nodes.name(), nodes.warnings(), data -> {
            WarningList before = WarningList.read(data, nodes);
            found.set(before);
            WarningList after = edit.apply(before);
            return after.equals(before) ? null : after.toBytes();
        });
        return requireNonNull(found.get());
    }
}
