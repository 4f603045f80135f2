package io.duckula.task.history;

import io.duckula.common.source.catalog.TableName;
import io.duckula.task.schema.CatalogDelta;
import io.duckula.task.schema.MysqlCatalog;
import io.duckula.task.schema.TableSchema;
import io.duckula.task.schema.TableState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Schema versions, oldest first, in bounded memory however many are added. The latest state is always exact. An earlier one
 * is exact, or has a table as {@link #NOT_KEPT}, or is not covered.
 *
 * <p>Size is counted in columns. A table that changes very often loses its own earlier definitions first, so that it does not
 * push out those of the others. Beyond that, the oldest versions are folded into one.
 */
public final class SchemaHistory {
    /** Stands for definitions that made room for later ones. */
    public static final TableState NOT_KEPT =
            new TableState.Unknown("it changed so often afterwards that its definition of that time was not kept");

    /** What is kept beside the first state and the latest. */
    static final int MOST_WEIGHT = 100_000;

    private static final int MOST_WEIGHT_OF_A_TABLE = MOST_WEIGHT / 5;
    private static final int VERSION_WEIGHT = 9;
    private static final int CHARACTERS_PER_WEIGHT = 64;

    private final MysqlCatalog latest = MysqlCatalog.unknown();
    private List<SchemaVersion> versions = new ArrayList<>();
    private long weightSinceTrim;
    private boolean shortened;

    void add(SchemaVersion version) {
        latest.apply(version.delta());
        // The catalog has one instance for equal definitions, so from here on they are compared by identity.
        versions.add(withTables(version, (name, state) -> Optional.ofNullable(latest.entry(name))));
        weightSinceTrim += weightOf(version);
        if (weightSinceTrim > MOST_WEIGHT / 4) {
            trim();
        }
    }

    /** The catalog after all versions. */
    MysqlCatalog latest() {
        return latest.copy();
    }

    List<SchemaVersion> versions() {
        trim();
        return Collections.unmodifiableList(versions);
    }

    /** Whether it holds less than it was given. */
    boolean isShortened() {
        trim();
        return shortened;
    }

    /** Folds the versions that were recorded before a time into one. */
    void expire(long oldestMillis) {
        fold((int) versions.stream()
                .takeWhile(version -> version.recordedMillis() < oldestMillis)
                .count());
    }

    /** The weight of a version that shares nothing with any other. */
    static long weightOf(SchemaVersion version) {
        return weightWithoutDefinitions(version)
                + version.delta().tables().values().stream()
                        .mapToLong(state ->
                                state.orElse(null) instanceof TableState.Known known ? weightOf(known.schema()) : 0)
                        .sum();
    }

    private static long weightWithoutDefinitions(SchemaVersion version) {
        return (long) VERSION_WEIGHT
                + version.position().gtids().length() / CHARACTERS_PER_WEIGHT
                + version.delta().tables().size()
                + version.delta().databases().size();
    }

    private static long weightOf(TableSchema schema) {
        return schema.indexes().size()
                + schema.columns().stream()
                        .mapToLong(column -> 1 + column.labels().size() / 2)
                        .sum();
    }

    /** Goes from the newest version back, and keeps as much as fits. */
    private void trim() {
        if (weightSinceTrim == 0) {
            return;
        }
        weightSinceTrim = 0;
        Scale scale = new Scale();
        int index = versions.size() - 1;
        for (; index > 0 && scale.total <= MOST_WEIGHT; index--) {
            SchemaVersion version = withTables(versions.get(index), scale::admit);
            versions.set(index, version);
            if (version.delta().tables().values().stream().anyMatch(state -> !isNotKept(state))
                    || version.delta().tables().isEmpty()) {
                scale.total += weightWithoutDefinitions(version);
            }
        }
        fold(index + 1);
        dropRepeatedGaps();
    }

    /** Adds up the definitions that are no longer the latest. */
    private final class Scale {
        private final Set<TableSchema> counted = Collections.newSetFromMap(new IdentityHashMap<>());
        private final Map<TableName, Long> byTable = new HashMap<>();
        private long total;

        Optional<TableState> admit(TableName name, Optional<TableState> state) {
            Long newer = byTable.putIfAbsent(name, 0L);
            if (newer != null && newer > MOST_WEIGHT_OF_A_TABLE) {
                shortened |= !isNotKept(state);
                return Optional.of(NOT_KEPT);
            }
            boolean adds = state.orElse(null) instanceof TableState.Known known
                    && counted.add(known.schema())
                    && newer != null;
            long weight = adds ? weightOf(((TableState.Known) state.orElseThrow()).schema()) : 0;
            byTable.merge(name, weight + VERSION_WEIGHT, Long::sum);
            total += weight;
            return state;
        }
    }

    /** A table stays as it is until a version names it, so one mention of each gap is enough. */
    private void dropRepeatedGaps() {
        Set<TableName> inGap = new HashSet<>();
        List<SchemaVersion> kept = new ArrayList<>();
        for (SchemaVersion version : versions) {
            if (version.delta().fromEmpty()) {
                inGap.clear();
            }
            Map<TableName, Optional<TableState>> tables = new LinkedHashMap<>();
            version.delta().tables().forEach((name, state) -> {
                if (!isNotKept(state)) {
                    inGap.remove(name);
                    tables.put(name, state);
                } else if (inGap.add(name)) {
                    tables.put(name, state);
                }
            });
            SchemaVersion shorter = withTables(version, tables);
            if (!shorter.delta().isEmpty()) {
                kept.add(shorter);
            }
        }
        versions = kept;
    }

    private void fold(int count) {
        if (count < 2) {
            return;
        }
        List<SchemaVersion> oldest = versions.subList(0, count);
        SchemaVersion last = oldest.get(count - 1);
        SchemaVersion folded = new SchemaVersion(
                last.position(),
                last.recordedMillis(),
                SchemaVersion.fold(oldest).snapshot());
        oldest.clear();
        versions.add(0, folded);
        shortened = true;
    }

    private static boolean isNotKept(Optional<TableState> state) {
        return NOT_KEPT.equals(state.orElse(null));
    }

    private static SchemaVersion withTables(
            SchemaVersion version, BiFunction<TableName, Optional<TableState>, Optional<TableState>> change) {
        Map<TableName, Optional<TableState>> tables =
                new LinkedHashMap<>(version.delta().tables());
        tables.replaceAll(change);
        return withTables(version, tables);
    }

    private static SchemaVersion withTables(SchemaVersion version, Map<TableName, Optional<TableState>> tables) {
        CatalogDelta delta = version.delta();
        CatalogDelta changed = new CatalogDelta(
                delta.fromEmpty(), delta.lowerCaseNames(), delta.serverListed(), delta.databases(), tables);
        return new SchemaVersion(version.position(), version.recordedMillis(), changed);
    }
}
