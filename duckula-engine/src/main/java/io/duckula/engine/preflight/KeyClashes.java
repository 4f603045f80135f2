package io.duckula.engine.preflight;

import static java.util.Objects.requireNonNull;

import io.duckula.common.pipeline.PipelineFailures;
import io.duckula.common.source.catalog.KeyQuery;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.SnapshotRow;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a key that two tables of one area both have, where their rows would overwrite and delete each other. Comparing all
 * keys would read whole tables. So it compares each table's first keys, which shows the usual mistake of an AUTO_INCREMENT in
 * each, and where the tables are few it also looks those up in the others. A suspect counts only once both rows are read and
 * have passed their jobs' filters and plugins.
 */
final class KeyClashes {
    private static final int MOST_SAMPLED_KEYS = 20_000;
    private static final int LARGEST_SAMPLE = 100;
    private static final int SMALLEST_SAMPLE = 4;
    private static final int MOST_PROBED_TABLES = 200;
    private static final int MOST_PROBES = 200;
    private static final int MOST_CONFIRMED = 20;

    private final Map<String, Area> areas = new HashMap<>();

    private boolean hasSharedAreas;

    private static final class Area {
        final String name;
        final Map<List<Object>, AreaTable> tables = new LinkedHashMap<>();
        final Map<List<Object>, List<List<String>>> samples = new HashMap<>();

        /** A table that has each sampled key. */
        Map<List<String>, AreaTable> owners = Map.of();

        Area(String name) {
            this.name = name;
        }
    }

    /** Two tables, and the keys that both seem to have. */
    private record Suspects(AreaTable one, AreaTable other) {}

    /** Notes that a table's rows go to a location. */
    void add(Location location, AreaTable table) {
        areaOf(location).tables.putIfAbsent(table.identity(), table);
    }

    private Area areaOf(Location location) {
        return areas.computeIfAbsent(location.server() + "\0" + location.area(), unused -> new Area(location.area()));
    }

    /**
     * Judges the areas of some tables that were added, and reads the first keys of these tables anew.
     *
     *
     * @param empty is told each of these tables that has no row yet, and so could not be judged
     */
    List<Finding> judge(List<LocatedTable> tables, SourceConnections instances, Consumer<TableName> empty) {
        Map<Area, Set<TableName>> shared = new LinkedHashMap<>();
        for (LocatedTable table : tables) {
            Area area = areaOf(table.location());
            if (area.tables.size() > 1) {
                hasSharedAreas = true;
                shared.computeIfAbsent(area, unused -> new HashSet<>()).add(table.name());
            }
        }
        shared.forEach((area, names) -> area.samples.keySet().removeIf(identity -> names.contains(identity.get(1))));
        int count =
                shared.keySet().stream().mapToInt(area -> area.tables.size()).sum();
        List<Finding> findings = new ArrayList<>();
        sample(
                shared.keySet(),
                Math.max(SMALLEST_SAMPLE, Math.min(LARGEST_SAMPLE, MOST_SAMPLED_KEYS / Math.max(1, count))),
                instances,
                findings);
        shared.forEach((area, names) -> {
            suspects(area, names, count <= MOST_PROBED_TABLES, instances).entrySet().stream()
                    .limit(MOST_CONFIRMED)
                    .flatMap(suspect ->
                            confirm(area, suspect.getKey(), List.copyOf(suspect.getValue()), instances).stream())
                    .findFirst()
                    .ifPresent(findings::add);
            area.tables.forEach((identity, table) -> {
                if (names.contains(table.name()) && List.of().equals(area.samples.get(identity))) {
                    empty.accept(table.name());
                }
            });
        });
        return findings;
    }

    /** Whether any area has several tables. */
    boolean hasSharedAreas() {
        return hasSharedAreas;
    }

    /**
     * The check for a new row that has one of another table's first keys, or null if it has none. This is how it begins when one
     * shard's counter reaches the range of the next.
     */
    @Nullable
    Function<SourceConnections, List<Finding>> ofNewRow(LocatedTable table, Row row) {
        Area area = areaOf(table.location());
        List<String> key = table.keyColumns().stream()
                .map(column -> row.table().indexOf(column.name()))
                .map(column -> column < 0 ? "" : Objects.requireNonNullElse(row.textOrNull(column), ""))
                .toList();
        AreaTable owner = area.owners.get(key);
        return owner == null
                ? null
                : instances -> area.tables.values().stream()
                        .filter(own -> own.name().equals(table.name()) && !own.equals(owner))
                        .flatMap(own -> confirm(area, new Suspects(owner, own), List.of(key), instances).stream())
                        .toList();
    }

    private static void sample(Set<Area> areas, int rows, SourceConnections instances, List<Finding> findings) {
        Map<InstanceSpec, List<Map.Entry<Area, AreaTable>>> byInstance = new LinkedHashMap<>();
        areas.forEach(area -> area.tables.forEach((identity, table) -> {
            if (!area.samples.containsKey(identity)) {
                byInstance
                        .computeIfAbsent(table.input().instance(), unused -> new ArrayList<>())
                        .add(Map.entry(area, table));
            }
        }));
        byInstance.forEach((instance, tables) -> {
            try {
                List<List<List<String>>> keys = instances
                        .metadata(instance)
                        .keys(tables.stream()
                                .map(table -> table.getValue().first(rows))
                                .toList());
                for (int index = 0; index < tables.size(); index++) {
                    Map.Entry<Area, AreaTable> table = tables.get(index);
                    table.getKey().samples.put(table.getValue().identity(), keys.get(index));
                }
            } catch (DuckulaException e) {
                if (instances.isOwn(instance)) {
                    throw e;
                }
                tables.forEach(
                        table -> table.getKey().tables.remove(table.getValue().identity()));
                findings.add(TargetChecks.notChecked(instance.key(), e));
            }
        });
    }

    /** Only pairs with one of the given tables count: a clash between two other jobs is theirs to stop at. */
    private static Map<Suspects, Set<List<String>>> suspects(
            Area area, Set<TableName> names, boolean probe, SourceConnections instances) {
        Map<Suspects, Set<List<String>>> suspects = new LinkedHashMap<>();
        Map<List<String>, AreaTable> owners = new HashMap<>();
        area.owners = owners;
        List<AreaTable> tables = area.tables.values().stream()
                .sorted(Comparator.comparing(table -> !names.contains(table.name())))
                .toList();
        BiConsumer<Suspects, List<String>> suspect = (pair, key) -> {
            if (!pair.one.identity().equals(pair.other.identity())
                    && (names.contains(pair.one.name()) || names.contains(pair.other.name()))) {
                suspects.computeIfAbsent(pair, unused -> new LinkedHashSet<>()).add(key);
            }
        };
        for (AreaTable table : tables) {
            for (List<String> key : sampleOf(area, table)) {
                suspect.accept(new Suspects(owners.computeIfAbsent(key, unused -> table), table), key);
            }
        }
        if (probe && suspects.isEmpty()) {
            probe(area, names, instances)
                    .forEach((table, keys) -> keys.stream()
                            .filter(owners::containsKey)
                            .forEach(key -> suspect.accept(new Suspects(requireNonNull(owners.get(key)), table), key)));
        }
        return suspects;
    }

    /** For each table that can be searched by its key, those first keys of the other tables that it has too. */
    private static Map<AreaTable, List<List<String>>> probe(
            Area area, Set<TableName> names, SourceConnections instances) {
        Map<AreaTable, KeyQuery> conditions = new LinkedHashMap<>();
        for (AreaTable table : area.tables.values()) {
            List<List<String>> keys = area.tables.values().stream()
                    .filter(other -> !other.identity().equals(table.identity())
                            && other.key().size() == table.key().size())
                    .filter(other -> names.contains(other.name()) || names.contains(table.name()))
                    .flatMap(other ->
                            sampleOf(area, other).stream().limit(Math.max(1, MOST_PROBES / area.tables.size())))
                    .toList();
            if (table.indexed() && !keys.isEmpty()) {
                conditions.put(table, table.among(keys));
            }
        }
        Map<AreaTable, List<List<String>>> found = new LinkedHashMap<>();
        conditions.keySet().stream()
                .collect(Collectors.groupingBy(table -> table.input().instance()))
                .forEach((instance, tables) -> {
                    try {
                        List<List<List<String>>> keys = instances
                                .metadata(instance)
                                .keys(tables.stream()
                                        .map(table -> requireNonNull(conditions.get(table)))
                                        .toList());
                        IntStream.range(0, tables.size())
                                .forEach(index -> found.put(tables.get(index), keys.get(index)));
                    } catch (DuckulaException e) {
                        if (instances.isOwn(instance)) {
                            throw e;
                        }
                    }
                });
        return found;
    }

    private static List<List<String>> sampleOf(Area area, AreaTable table) {
        return area.samples.getOrDefault(table.identity(), List.of());
    }

    /** A table whose rows mostly equal those of its namesake on another instance is the same table, seen on a replica. */
    private static Optional<Finding> confirm(
            Area area, Suspects pair, List<List<String>> suspected, SourceConnections instances) {
        List<List<String>> keys = suspected.subList(0, Math.min(MOST_CONFIRMED, suspected.size()));
        List<@Nullable SnapshotRow> ones = pair.one.find(keys, instances);
        List<@Nullable SnapshotRow> others = pair.other.find(keys, instances);
        List<Integer> both = IntStream.range(0, keys.size())
                .filter(index -> ones.get(index) != null && others.get(index) != null)
                .boxed()
                .toList();
        long equal = both.stream()
                .filter(index -> areEqual(requireNonNull(ones.get(index)), requireNonNull(others.get(index))))
                .count();
        if (pair.one.name().equals(pair.other.name()) && equal * 2 >= both.size()) {
            return Optional.empty();
        }
        return both.stream()
                .filter(index -> {
                    List<@Nullable String> key = pair.one.keyInTarget(requireNonNull(ones.get(index)));
                    return key != null && key.equals(pair.other.keyInTarget(requireNonNull(others.get(index))));
                })
                .findFirst()
                .map(index -> clash(area, pair, requireNonNull(ones.get(index))));
    }

    private static boolean areEqual(Row one, Row other) {
        int columns = one.table().columns().size();
        return columns == other.table().columns().size()
                && IntStream.range(0, columns)
                        .allMatch(column -> Objects.equals(one.textOrNull(column), other.textOrNull(column)));
    }

    /** It names the row by the table's own key, since another column could be masked. */
    private static Finding clash(Area area, Suspects pair, Row row) {
        return Finding.error(
                        PreflightCodes.KEY_CLASH,
                        describe(pair.one, pair.other) + " and " + describe(pair.other, pair.one)
                                + " have rows with the same "
                                + pair.one.key().stream().map(Column::name).collect(Collectors.joining(", "))
                                + (row.table().key().isEmpty() ? "" : ", as at (" + PipelineFailures.key(row) + ")")
                                + ". In "
                                + area.name
                                + " they would overwrite and delete each other.",
                        "Send the tables to different places, or key their rows by something that tells them apart: another key in the"
                                + " rule, the table's name in a Redis key, or an index's documentId.")
                .about("rules");
    }

    private static String describe(AreaTable table, AreaTable other) {
        JobView job = table.input().writer();
        return table.name()
                + (table.input().instance().id().equals(other.input().instance().id())
                        ? ""
                        : " on " + table.input().instance().key())
                + (job.key().equals(other.input().writer().key()) ? "" : " (" + job.key() + ")");
    }
}
