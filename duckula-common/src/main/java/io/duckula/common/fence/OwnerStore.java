package io.duckula.common.fence;

import java.util.Set;
import java.util.function.UnaryOperator;

/** A job's {@link OwnerList}, for one process that holds the job's lock. Every method throws {@link RetriableException} once it does not. */
public interface OwnerStore {
    /** Tells this installation from others that write to the same target, in lower-case letters and digits. */
    String installation();

    /** Names this process's hold of the lock. */
    String process();

    /** The names of all processes that hold the lock or wait for it. */
    Set<String> processes();

    /** A number above every one that any job of the installation was given. */
    long nextEpoch();

    /** Changes the list and checks the lock in one step that a quorum has taken, and returns the new list. */
    OwnerList update(UnaryOperator<OwnerList> change);
}
