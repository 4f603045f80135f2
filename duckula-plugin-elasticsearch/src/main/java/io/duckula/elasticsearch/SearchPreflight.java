package io.duckula.elasticsearch;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Index;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks, changing nothing, that a job's tables can be written. */
final class SearchPreflight {
    private final SearchCluster cluster;
    private final SearchJob job;
    private final DocumentLayouts layouts;
    private final Map<String, Boolean> existing = new HashMap<>();

    SearchPreflight(SearchCluster cluster, SearchJob job) {
        this.cluster = cluster;
        this.job = job;
        this.layouts = DocumentLayouts.forPreflight(cluster, job);
    }

    List<Finding> findings(List<Table> tables) {
        List<Finding> findings = new ArrayList<>(List.of(Finding.ok(cluster + " answers.")));
        Map<String, List<Table>> byIndex = tables.stream()
                .collect(Collectors.groupingBy(
                        table -> SearchRule.of(table.rule()).index(), TreeMap::new, Collectors.toList()));
        byIndex.forEach((name, fed) -> {
            try {
                findings.addAll(check(name, fed));
            } catch (FatalException e) {
                findings.add(Finding.error(e));
            }
        });
        return findings;
    }

    List<@Nullable Location> locations(List<Table> tables) {
        List<@Nullable Location> locations = new ArrayList<>();
        for (Table table : tables) {
            try {
                locations.add(
                        exists(SearchRule.of(table.rule()).index())
                                ? layouts.of(table).get(0).location()
                                : planned(table));
            } catch (FatalException refusedByCheck) {
                locations.add(null);
            }
        }
        return locations;
    }

    /** A declared index that was once created counts as existing, so that its loss is an error. */
    private boolean exists(String name) {
        Index declared = job.declared(name);
        return (declared != null && !declared.concreteNames().isEmpty())
                || existing.computeIfAbsent(name, layouts::finds);
    }

    /** Where a table will be once its index is created. Throws {@link FatalException} if it will have no place. */
    private Location planned(Table table) {
        SearchRule rule = SearchRule.of(table.rule());
        Index declared = job.declared(rule.index());
        Index.Part part = DocumentLayouts.partOf(declared, table);
        IndexDefinition definition =
                declared == null ? AutoCreation.of(rule, cluster.settings()) : IndexDefinition.of(declared);
        String relation = Relation.named(
                Stream.concat(definition.children().stream(), Stream.ofNullable(definition.parent()))
                        .toList(),
                part == null ? table.name() : part.name());
        DocumentLayout.routing(table, rule, relation != null, job.instance());
        boolean isChild = relation != null && definition.children().contains(relation);
        DocumentIds ids = new DocumentIds(
                isChild ? Relation.tableOf(requireNonNull(relation)) + ":" : "",
                definition.documentId().before(table, job.instance()),
                definition.documentId().after(table, job.instance()),
                List.of());
        return Location.of(ids.area(IndexNames.concrete(rule.index(), 1)), DocumentLayout.key(table, rule, isChild));
    }

    private List<Finding> check(String name, List<Table> tables) {
        Index declared = job.declared(name);
        boolean exists = exists(name);
        if (declared != null) {
            ConcreteIndex.requireBehind(name, ConcreteIndex.read(cluster, name), declared.concreteNames());
        }
        List<Finding> findings = new ArrayList<>();
        // By message, since a fault of the index would be repeated for each of its tables.
        Map<String, Finding> faults = new LinkedHashMap<>();
        for (Table table : tables) {
            Runnable step = exists ? () -> checkColumns(table, declared != null, findings) : () -> planned(table);
            Finding.faultOf(step).forEach(fault -> faults.putIfAbsent(fault.message(), fault));
        }
        findings.addAll(faults.values());
        if (faults.isEmpty()) {
            findings.add(Finding.ok(
                    exists
                            ? "The index " + layouts.of(tables.get(0)).get(0).index() + " can take its "
                                    + (tables.size() == 1 ? "table." : tables.size() + " tables.")
                            : "The index " + name + " will be created"
                                    + (declared != null ? " from its spec." : " with its first row.")));
        }
        return findings;
    }

    private void checkColumns(Table table, boolean declared, List<Finding> findings) {
        DocumentLayout layout = layouts.of(table).get(0);
        List<String> leftOut = IntStream.range(0, table.columns().size())
                .filter(column -> layout.documents().field(column) == null
                        && table.columns().get(column).embedded() == null)
                .mapToObj(table::columnName)
                .toList();
        if (!declared && !leftOut.isEmpty()) {
            findings.add(Finding.warning(
                    SearchCodes.FIELDS_MISSING,
                    "The index " + layout.index() + " has no fields for the columns " + String.join(", ", leftOut)
                            + " of " + table.qualifiedName() + ", so they are left out.",
                    "If they are wanted, add them to its mapping, or declare it in a spec of the kind index."));
        }
    }
}
