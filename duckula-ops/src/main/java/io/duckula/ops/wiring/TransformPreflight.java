package io.duckula.ops.wiring;

import io.duckula.common.filter.Filter;
import io.duckula.common.job.LocalJob;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.PluginChoice;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.business.BusinessPlugin;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a job's filters and business plugins make of the tables that its source has now.
 *
 * @param tables as the filters leave them, which is what the target must suit
 */
public record TransformPreflight(List<Finding> findings, List<Table> tables) {
    public static TransformPreflight run(Transforms job, List<Table> tables, JobSources sources) {
        InstanceSpec instance = job.delivery().instance();
        List<Finding> findings = new ArrayList<>();
        try (LookupContext context =
                new LookupContext(new LocalJob("check").context(), instance == null ? null : sources.reads(instance))) {
            List<Table> shown = Transforms.allFilters(job.delivery()).findAny().isPresent()
                    ? checkFilters(job, tables, context, findings)
                    : tables;
            for (PluginChoice choice : job.delivery().plugins()) {
                findings.addAll(job.plugins().business(choice.name()).check(choice.options(), shown, context));
            }
            return new TransformPreflight(findings, shown);
        } catch (DuckulaException e) {
            findings.add(Finding.error(e));
            return new TransformPreflight(findings, tables);
        }
    }

    private static List<Table> checkFilters(
            Transforms job, List<Table> tables, PluginContext context, List<Finding> findings) {
        BusinessPlugin plugin = job.plugins().business(TableFilters.PLUGIN);
        Map<Map<String, String>, List<Table>> alike = new LinkedHashMap<>();
        tables.forEach(table -> alike.computeIfAbsent(job.filters().optionsFor(table), unused -> new ArrayList<>())
                .add(table));
        alike.remove(Map.<String, String>of());
        alike.forEach((options, some) -> findings.addAll(plugin.check(Options.of(options), some, context)));
        if (!alike.isEmpty() && findings.stream().noneMatch(found -> found.severity() == Finding.Severity.ERROR)) {
            findings.add(Finding.ok("The filters fit their tables; tables: "
                    + alike.values().stream().mapToInt(List::size).sum() + "."));
        }
        for (Filter filter : job.delivery().filters()) {
            if (!tables.isEmpty()
                    && tables.stream().noneMatch(table -> filter.pattern().matches(table.database(), table.name()))) {
                findings.add(Finding.warning(
                        "The " + filter.kind() + " filter of " + filter.table() + " picks none of the job's tables.",
                        "Check its spelling and letter case, or remove the filter."));
            }
        }
        try (Transformer filters = new FilterDispatch(job.filters(), plugin, context)) {
            return tables.stream().map(table -> shown(table, filters)).toList();
        }
    }

    /** Filters pass all DDL on, with the table as they leave it. */
    private static Table shown(Table table, Transformer filters) {
        Change creation = Change.ofDdl(
                table, SchemaChange.of(SchemaChange.Kind.CREATE, "", null), Origin.of(0, "", ""), Change.NO_VERSION);
        return Transforms.pass(creation, List.of(filters)).get(0).table();
    }
}
