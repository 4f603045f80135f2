package io.duckula.dump.verify;

/** The live jobs that carry the source's changes to the target. */
@FunctionalInterface
public interface Writers {
    /** For a target that no job writes to meanwhile, or a caller that only wants it repaired. */
    Writers IGNORED = () -> true;

    /** Waits until they have delivered all that was committed before this call; false if they did not in time. */
    boolean catchUp();
}
