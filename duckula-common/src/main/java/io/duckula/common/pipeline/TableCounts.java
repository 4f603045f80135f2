package io.duckula.common.pipeline;

import com.codahale.metrics.Counter;
import com.codahale.metrics.MetricRegistry;
import io.duckula.plugin.change.Table;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * Counts delivered changes by table. Only the first tables get a counter of their own, since each goes into every
 * status that the job writes. One thread at a time uses it.
 */
public final class TableCounts {
    /** What a table's name follows among a job's counts. */
    public static final String PREFIX = "table:";

    /** Stands for the tables that have no counter of their own. A table's name always has a dot. */
    public static final String OTHERS = "*";

    static final int MOST_TABLES = 50;
    private static final int MOST_REMEMBERED = 1024;

    private final MetricRegistry registry;
    private final Map<String, Counter> byName = new HashMap<>();

    /** Sources hand over the same object for a table's every row, so its name need not be built again. */
    private final IdentityHashMap<Table, Counter> byObject = new IdentityHashMap<>();

    TableCounts(MetricRegistry registry) {
        this.registry = registry;
        byName.putAll(registry.getCounters((name, metric) -> name.startsWith(PREFIX)));
    }

    void add(Table table, int changes) {
        Counter counter = byObject.get(table);
        if (counter == null) {
            if (byObject.size() >= MOST_REMEMBERED) {
                byObject.clear();
            }
            String name = PREFIX + table.qualifiedName();
            boolean hasRoom = byName.containsKey(name) || byName.size() < MOST_TABLES;
            counter = byName.computeIfAbsent(hasRoom ? name : PREFIX + OTHERS, registry::counter);
            byObject.put(table, counter);
        }
        counter.inc(changes);
    }
}
