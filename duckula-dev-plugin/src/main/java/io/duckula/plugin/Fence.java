package io.duckula.plugin;

import java.util.List;
import java.util.UUID;

/**
 * Lets a target refuse the writes of a job's former owners. A check before sending is not enough, since a process can
 * freeze after the check, and wake when its successor has written later changes. The host implements it; every method is
 * safe from any thread.
 *
 * <p>A plugin whose target can end sessions calls {@link #establish} on every new connection, before it writes. One whose
 * target compares tokens sends the {@link #epoch} with each write, after one {@link #confirm}.
 */
public interface Fence {
    /** The {@link #epoch} of a writer that is no stored job, and so has no former owners. */
    long NO_EPOCH = 0;

    /** The sessions that a target knows by name. */
    interface Sessions {
        /**
         * Has the target know the new connection by a name, so that a later owner can find it.
         *
         * @param owner at most 40 lower-case letters, digits and dashes, which no other owner of any job has
         * @return the name that a later owner is to {@link #end}; usually {@code owner}
         */
        String register(String owner);

        /** Ends every session with one of these names, of which there may be none, and returns once all have gone. */
        void end(List<String> names);
    }

    /** The fence of a writer that is no stored job. It confirms everything. */
    static Fence unowned() {
        return new UnownedFence(
                "duckula-" + Long.toUnsignedString(UUID.randomUUID().getLeastSignificantBits(), 36));
    }

    /** Names the job among those of all installations. It starts with {@code duckula-}, and stays the same for every owner. */
    String job();

    /** Whether other processes write for the same job at the same time, each with its own share of the rows. */
    boolean isShared();

    /**
     * A number above that of every former owner. It rises during a run when the process takes over rows from another, so
     * compare it before each write, and connect anew when it has changed.
     */
    long epoch();

    /**
     * Has a quorum of ZooKeeper confirm that this process still owns its share of the job.
     *
     * @throws RetriableException if it does not, or ZooKeeper cannot be reached
     */
    void confirm();

    /**
     * Registers a new connection, then confirms the ownership, then ends the sessions of former owners. In this order a
     * former owner's connection is either found and ended, or fails its own confirmation.
     *
     * @return the epoch under which the connection may now write
     * @throws RetriableException as {@link #confirm} does
     */
    long establish(Sessions sessions);
}
