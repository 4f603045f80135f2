package io.duckula.engine.repair;

import io.duckula.common.request.Request;
import io.duckula.common.source.catalog.TableName;
import io.duckula.dump.repair.CauseQueue;
import io.duckula.dump.repair.Inventory;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Inspector;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks for areas of a job's target that were emptied or made anew, some hundred tables at a time, and raises a cause for them. The worker's thread uses it. */
final class TargetWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TargetWatch.class);
    private static final Duration PERIOD = Duration.ofSeconds(5);
    private static final int TABLES_PER_LOOK = 500;

    private final ResolvedJob job;
    private final Inventory inventory;
    private final CauseQueue causes;
    private final Function<TableName, @Nullable Rule> rules;
    private final WrittenKeys writtenKeys;
    private volatile @Nullable Inspector inspector;
    private Instant due = Instant.MIN;
    private int next;

    TargetWatch(ResolvedJob job, Inventory inventory, CauseQueue causes, Function<TableName, @Nullable Rule> rules) {
        this.job = job;
        this.inventory = inventory;
        this.causes = causes;
        this.rules = rules;
        this.writtenKeys = new WrittenKeys(inventory);
    }

    /** Is shown each change before it is sent. The pipeline's thread calls it. */
    void written(Change change) {
        writtenKeys.written(change);
    }

    /** Says that a request may delete entries from now on, or has done so. */
    void forgetWrittenKeys(Request.Scope scope) {
        writtenKeys.forget(scope);
    }

    /** Notes what a request has written, so that a loss which follows at once can be told. */
    void lookNow(Instant now) {
        due = Instant.MIN;
        look(now);
    }

    /** Does nothing if the last look was a moment ago. */
    void look(Instant now) {
        if (now.isBefore(due)) {
            return;
        }
        due = now.plus(PERIOD);
        List<Inventory.Entry> all = inventory.all();
        next = next >= all.size() ? 0 : next;
        List<Table> tables = tablesOf(all.subList(next, Math.min(all.size(), next + TABLES_PER_LOOK)).stream());
        next += TABLES_PER_LOOK;
        try {
            Inspector target = tables.isEmpty() ? null : open();
            if (target == null) {
                return;
            }
            Map<TableName, String> changed = changedStamps(target, tables);
            Set<TableName> reset =
                    new LinkedHashSet<>(target.stampsMissEmptying() ? writtenKeys.lost(target, tables) : List.of());
            changed.forEach((table, stamp) -> {
                Inventory.Entry entry = inventory.find(table);
                if (entry != null
                        && !entry.stamp().isEmpty()
                        && !(firstPart(entry.stamp()).equals(firstPart(stamp))
                                && writtenKeys.isStillThere(target, table))) {
                    reset.add(table);
                }
            });
            if (!reset.isEmpty()) {
                causes.add(Request.automatic(
                        Request.Action.REPAIR,
                        "target-reset",
                        "The target was emptied or made anew, or may have lost writes.",
                        reset,
                        now));
                causes.store();
                writtenKeys.forget(Request.Scope.of(reset));
            }
            adopt(changed);
        } catch (RetriableException outage) {
            LOG.debug("{} cannot look at its target now.", job.key(), outage);
        }
    }

    /** Takes the stamps of tables that are about to be written in full, whatever has happened to their areas. */
    void adoptStamps(Request.Scope scope) {
        List<Table> tables = tablesOf(inventory.all().stream().filter(entry -> scope.includes(entry.name())));
        Inspector target = tables.isEmpty() ? null : open();
        if (target != null) {
            adopt(changedStamps(target, tables));
        }
    }

    private static String firstPart(String stamp) {
        return stamp.split(" ", 2)[0];
    }

    private void adopt(Map<TableName, String> stamps) {
        stamps.forEach((table, stamp) -> inventory.update(table, entry -> entry.stamped(stamp)));
    }

    private List<Table> tablesOf(Stream<Inventory.Entry> entries) {
        return isRebuilding() || job.config().isActiveActive()
                ? List.of()
                : entries.filter(entry -> !entry.dropped())
                        .flatMap(entry -> Stream.ofNullable(rules.apply(entry.name()))
                                .map(rule -> entry.toTable(rule, ZoneOffset.UTC)))
                        .toList();
    }

    private @Nullable Inspector open() {
        if (inspector == null) {
            inspector = job.inspect(null);
        }
        return inspector;
    }

    private Map<TableName, String> changedStamps(Inspector target, List<Table> tables) {
        List<String> stamps = target.stamps(tables);
        Map<TableName, String> changed = new LinkedHashMap<>();
        for (int index = 0; index < stamps.size(); index++) {
            Inventory.Entry entry = inventory.find(TableName.of(tables.get(index)));
            String stamp = stamps.get(index)
                    .lines()
                    .map(line -> InventoryKeeper.digest(Stream.of(line)))
                    .collect(Collectors.joining(" "));
            if (entry != null && !entry.stamp().equals(stamp)) {
                changed.put(entry.name(), stamp);
            }
        }
        return changed;
    }

    /** A rebuild replaces an index by a complete one, which is no loss. */
    void forgetStampsIfRebuilding() {
        if (isRebuilding()) {
            inventory.all().forEach(entry -> inventory.put(entry.stamped("")));
        }
    }

    private boolean isRebuilding() {
        return job.indexes().all().stream()
                .anyMatch(index -> index.concreteNames().size() > 1);
    }

    @Override
    public void close() {
        Inspector opened = inspector;
        if (opened != null) {
            opened.close();
        }
    }
}
