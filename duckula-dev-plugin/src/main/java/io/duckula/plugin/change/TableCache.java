package io.duckula.plugin.change;

import java.util.IdentityHashMap;
import java.util.function.Function;

/**
 * Keeps what a plugin derives from each {@link Table} instance, such as encoded column names. Bounded, and not
 * thread-safe.
 *
 * @param <T> what is derived
 */
public final class TableCache<T> {
    private static final int LIMIT = 16_384;

    private final IdentityHashMap<Table, T> derived = new IdentityHashMap<>();
    private final Function<Table, T> derive;

    /** A cache that calls {@code derive} for each table it does not hold. */
    public TableCache(Function<Table, T> derive) {
        this.derive = derive;
    }

    /** What is derived from this table. An exception of the function passes through, and nothing is kept. */
    public T get(Table table) {
        T value = derived.get(table);
        if (value == null) {
            if (derived.size() == LIMIT) {
                derived.clear();
            }
            value = derive.apply(table);
            derived.put(table, value);
        }
        return value;
    }
}
