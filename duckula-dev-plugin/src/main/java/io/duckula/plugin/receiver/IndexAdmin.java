package io.duckula.plugin.receiver;

import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Creates and replaces indexes. One thread calls it. Every method throws {@link RetriableException} while the target cannot
 * be reached, and {@link FatalException} if it refuses. Where a method takes tables, they are all the physical tables of
 * the index's parts, from all its instances.
 */
public interface IndexAdmin extends AutoCloseable {
    /**
     * Judges, changing nothing, whether the index can hold the tables, and how it differs from its declaration. A
     * difference that only a rebuild can remove is a warning. An index that does not exist yet is no fault.
     */
    List<Finding> check(Index index, List<Table> tables);

    /** The concrete index that a name stands for now, or null if there is none. */
    @Nullable
    String resolve(String name);

    /**
     * Creates the index behind an alias, or adopts the one that already has its name, and makes those changes that need
     * no rebuild. Safe to repeat.
     *
     * @return the concrete name
     */
    String create(Index index, List<Table> tables);

    /**
     * Creates an empty index exactly as declared, which the alias does not point to.
     *
     * @return its concrete name, which no other index has
     */
    String createShadow(Index index, List<Table> tables);

    /**
     * Points the name at the shadow in one step, so that no search fails. Safe to repeat.
     *
     * @return the name under which the old index is kept; null if there was none, or the swap had been made before
     */
    @Nullable
    String swap(String name, String shadow);

    /**
     * The further names under which an index is searched, without {@code name} itself and any that the plugin uses for its
     * own work. They follow the index through a {@link #swap}. Override all three methods on aliases, or none.
     *
     * @param name here and below, an {@link Index#name()}
     * @return none if the index does not exist
     */
    default List<String> aliases(String name) {
        return List.of();
    }

    /** Gives an index a further name, and in the same step takes that name from any other index. Safe to repeat. */
    default void addAlias(String name, String alias) {
        throw new FatalException(
                Code.UNSUPPORTED, "This target has no aliases.", "Search the index under its own name.");
    }

    /** Removes one of the {@link #aliases}, if the index has it. */
    default void removeAlias(String name, String alias) {}

    /** Deletes a concrete index with all its entries, if it exists. */
    void drop(String concreteName);

    @Override
    void close();
}
