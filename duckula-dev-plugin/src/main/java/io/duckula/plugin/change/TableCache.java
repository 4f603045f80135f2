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
    /** Counted in columns, since each DDL makes a new instance of a table that may be very wide. */
    private static final long MOST_COLUMNS = Runtime.getRuntime().maxMemory() / 1024;

    private static final int COLUMNS_FOR_THE_TABLE_ITSELF = 8;

    private final IdentityHashMap<Table, T> derived = new IdentityHashMap<>();
    private final Function<Table, T> derive;
    private long columns;

    /** A cache that calls {@code derive} for each table it does not hold. */
    public TableCache(Function<Table, T> derive) {
        this.derive = derive;
    }

    /** What is derived from this table. An exception of the function passes through, and nothing is kept. */
    public T get(Table table) {
        T value = derived.get(table);
        if (value == null) {
            if (columns > MOST_COLUMNS) {
                derived.clear();
                columns = 0;
            }
            value = derive.apply(table);
            derived.put(table, value);
            columns += COLUMNS_FOR_THE_TABLE_ITSELF + table.columns().size();
        }
        return value;
    }
}
