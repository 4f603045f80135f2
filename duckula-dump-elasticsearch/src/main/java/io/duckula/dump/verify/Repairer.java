package io.duckula.dump.verify;

import io.duckula.dump.chunk.RowBatch;
import io.duckula.plugin.change.Row;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** How a {@link Verification} changes the target, in step with whatever else writes there. Its one thread calls it. */
public interface Repairer {
    /** Sends rows under a version that is at least that of their read. */
    void write(RowBatch rows, long version);

    /** Waits until the target has acknowledged all that was written. */
    void settle();

    /** Whether an area is meant to hold entries without rows, so that it is not searched. */
    default boolean keeps(Area area) {
        return false;
    }

    /** Whether the orphans of an area are deleted, or only counted. */
    default boolean mayDelete(Area area) {
        return true;
    }

    /** Runs look-ups and the deletes that follow from them while no other job can write to the area. */
    default void exclusively(Area area, Runnable deletion) {
        deletion.run();
    }

    /** Whether every table that has entries in the area, and was not dropped, is among those that were found. */
    default boolean showsAll(Area area) {
        return true;
    }

    /** Returns once {@link #showsAll} holds for a fresh listing, and throws if it does not soon. */
    default void requireVisible(Supplier<Area> listing) {}

    /**
     * Runs a deletion at a point where all that was read since the version {@code low} still holds, except for the keys that
     * its test accepts. Returns false, without running it, if there is no such point, so that it must all be read again.
     */
    default boolean whileCurrent(long low, Consumer<Predicate<Row>> deletion) {
        deletion.accept(key -> false);
        return true;
    }

    /**
     * Says that an area was searched to its end.
     *
     * @param orphans the entries without a row that are still there
     * @param unknown the entries of which that cannot be told
     */
    default void scanned(Area area, long orphans, long unknown) {}
}
