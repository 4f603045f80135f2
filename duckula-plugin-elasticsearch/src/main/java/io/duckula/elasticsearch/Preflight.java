package io.duckula.elasticsearch;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Checks, changing nothing, that a job's tables can be written. */
final class Preflight {
    private final Cluster cluster;
    private final Job job;
    private final Layouts layouts;

    Preflight(Cluster cluster, Job job) {
        this.cluster = cluster;
        this.job = job;
        this.layouts = Layouts.forReading(cluster, job);
    }

    List<Finding> findings(List<Table> tables) {
        List<Finding> findings = new ArrayList<>(List.of(Finding.ok(cluster + " answers.")));
        Map<String, List<Table>> byIndex = tables.stream()
                .collect(Collectors.groupingBy(
                        table -> RuleItems.of(table.rule()).index(), TreeMap::new, Collectors.toList()));
        byIndex.forEach((name, fed) -> {
            try {
                findings.addAll(check(name, fed));
            } catch (FatalException e) {
                findings.add(Finding.error(e));
            }
        });
        return findings;
    }

    private List<Finding> check(String name, List<Table> tables) {
        boolean declared = job.declared(name) != null;
        LiveIndex live = declared ? LiveIndex.require(cluster, name) : LiveIndex.read(cluster, name);
        List<Finding> findings = new ArrayList<>();
        for (Table table : tables) {
            RuleItems rule = RuleItems.of(table.rule());
            if (live == null) {
                boolean join = AutoCreation.of(rule, cluster.settings()).parent() != null;
                findings.addAll(ElasticsearchPlugin.faultOf(() -> Layout.key(table, rule, join)));
            } else {
                findings.addAll(ElasticsearchPlugin.faultOf(() -> checkColumns(table, declared, findings)));
            }
        }
        if (findings.stream().noneMatch(finding -> finding.severity() == Finding.Severity.ERROR)) {
            findings.add(Finding.ok(
                    live == null
                            ? "The index " + name + " will be created with its first row."
                            : "The index " + live.name() + " can take its "
                                    + (tables.size() == 1 ? "table." : tables.size() + " tables.")));
        }
        return findings;
    }

    private void checkColumns(Table table, boolean declared, List<Finding> findings) {
        Layout layout = layouts.of(table).get(0);
        List<String> leftOut = IntStream.range(0, table.columns().size())
                .filter(column -> layout.documents().field(column) == null)
                .mapToObj(column -> table.columns().get(column).name())
                .toList();
        if (!declared && !leftOut.isEmpty()) {
            findings.add(Finding.warning(
                    "The index " + layout.index() + " has no fields for the columns " + String.join(", ", leftOut)
                            + " of " + table.qualifiedName() + ", so they are left out.",
                    "If they are wanted, add them to its mapping, or declare it in a spec of the kind index."));
        }
    }
}
