package io.duckula.dump.repair;

import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.SpecKey;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A job that writes to the same target as one that deletes, or that job itself, for one instance.
 *
 * @param inventory empty for a job that keeps none
 * @param rules gives the rule under which it writes a table, or null
 * @param keeps whether the entries of a table are meant to outlast their rows
 * @param refusal completes "because" if its entries must not be deleted by looking their keys up; otherwise null
 */
public record AreaWriter(
        SpecKey job,
        String instance,
        ZoneId zone,
        Supplier<List<Inventory.Entry>> inventory,
        Function<TableName, @Nullable Rule> rules,
        Predicate<Table> keeps,
        @Nullable String refusal) {
    /** The table of an entry as this job writes it; null if it no longer does. */
    @Nullable
    Table tableOf(Inventory.Entry entry) {
        Rule rule = rules.apply(entry.name());
        return rule == null ? null : entry.toTable(rule, zone);
    }
}
