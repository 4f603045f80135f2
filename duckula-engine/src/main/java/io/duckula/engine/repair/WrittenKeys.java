package io.duckula.engine.repair;

import io.duckula.common.request.Request;
import io.duckula.common.source.catalog.TableName;
import io.duckula.dump.repair.Inventory;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import io.duckula.plugin.receiver.Comparison;
import io.duckula.plugin.receiver.Inspector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the key of one written row of each table. If the target had that row, and lacks it although the job has not deleted it, the target has lost rows. Safe from any thread.
 */
final class WrittenKeys {
    /** Each takes a query. */
    private static final int MOST_PER_LOOK = 50;

    private final Inventory inventory;
    private final Map<TableName, Sample> samples = new ConcurrentHashMap<>();
    private final TableCache<Sample> byTable =
            new TableCache<>(table -> samples.computeIfAbsent(TableName.of(table), Sample::new));
    private int turn;

    WrittenKeys(Inventory inventory) {
        this.inventory = inventory;
    }

    /** The pipeline's thread calls it, before the change is sent. */
    void written(Change change) {
        Sample sample = byTable.get(change.table());
        Row key = sample.key;
        Row before = change.before();
        if (change.operation() == Operation.DDL
                || (before != null
                        && (key == null || isSameKey(key, before))
                        && (change.after() == null || !isSameKey(before, change.row())))) {
            sample.clear();
        } else if (key == null && change.after() != null) {
            sample.key = keyOf(change.row());
        }
    }

    private static boolean isSameKey(Row one, Row other) {
        return !one.table().equals(other.table())
                || placing(one.table())
                        .allMatch(column -> Objects.equals(one.textOrNull(column), other.textOrNull(column)));
    }

    private static IntStream placing(Table table) {
        String named = table.rule().item("key");
        return named == null
                ? table.key().stream().mapToInt(Integer::intValue)
                : Stream.of(named.split(",", -1))
                        .mapToInt(name -> table.indexOf(name.strip()))
                        .filter(column -> column >= 0);
    }

    /** A copy, since a row keeps all of its event alive. */
    private static Row keyOf(Row row) {
        @Nullable String[] texts = new String[row.table().columns().size()];
        placing(row.table()).forEach(column -> texts[column] = row.textOrNull(column));
        return Row.of(row.table(), texts);
    }

    void forget(Request.Scope scope) {
        inventory.all().stream()
                .map(Inventory.Entry::name)
                .filter(scope::includes)
                .forEach(table -> samples.computeIfAbsent(table, Sample::new).clear());
    }

    /** Those of these tables that have lost rows. After a restart there is no key yet, and only an empty area shows that. */
    List<TableName> lost(Inspector target, List<Table> tables) {
        List<TableName> lost = new ArrayList<>();
        for (int count = 0; count < Math.min(MOST_PER_LOOK, tables.size()); count++) {
            Table table = tables.get(Math.floorMod(turn++, tables.size()));
            Sample sample = samples.computeIfAbsent(TableName.of(table), Sample::new);
            Row key = sample.key;
            boolean wasFilled = sample.isFilled();
            if (key == null ? wasFilled && target.areEmpty(List.of(table)).get(0) : isMissing(target, key)) {
                if (wasFilled && sample.isFilled() && (key == null || key == sample.seen)) {
                    lost.add(sample.table);
                } else if (key != null) {
                    sample.missed(key);
                }
            } else if (key != null) {
                sample.found(key);
            }
        }
        return lost;
    }

    /** Whether the target still has a row of the table that an earlier look has found. */
    boolean isStillThere(Inspector target, TableName table) {
        Sample sample = samples.get(table);
        Row seen = sample == null ? null : sample.seenEarlier;
        return seen != null && !isMissing(target, seen);
    }

    private static boolean isMissing(Inspector target, Row key) {
        try {
            return target.compare(List.of(
                                    Change.of(Operation.READ, null, key, Origin.of(0, "", ""), Change.NO_VERSION)))
                            .get(0)
                            .result()
                    == Comparison.Result.MISSING;
        } catch (FatalException | BadRowException notCreatedYet) {
            return true;
        }
    }

    private final class Sample {
        final TableName table;
        volatile @Nullable Row key;
        volatile @Nullable Row seen;
        volatile @Nullable Row seenEarlier;

        Sample(TableName table) {
            this.table = table;
        }

        boolean isFilled() {
            Inventory.Entry entry = inventory.find(table);
            return entry != null && entry.filled();
        }

        synchronized void found(Row inTarget) {
            if (inTarget == key) {
                seenEarlier = seen;
                seen = inTarget;
                inventory.update(table, entry -> entry.filled(true));
            }
        }

        /** A row that was refused, or lost before it was seen, gives way to another. */
        synchronized void missed(Row absent) {
            key = absent == key ? null : key;
        }

        synchronized void clear() {
            key = null;
            seen = null;
            seenEarlier = null;
            inventory.update(table, entry -> entry.filled(false));
        }
    }
}
