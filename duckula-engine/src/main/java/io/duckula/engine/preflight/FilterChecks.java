package io.duckula.engine.preflight;

import io.duckula.common.filter.Filter;
import io.duckula.common.filter.RuleFilters;
import io.duckula.common.rule.NameCase;
import io.duckula.common.source.catalog.MetadataReader;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.text.UserInput;
import io.duckula.engine.transform.TableFilters;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.Spelling;
import io.duckula.plugin.business.BusinessPlugin;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds filters that would let through what they are meant to hold back. */
final class FilterChecks {
    private static final Pattern PLAIN_NAME = Pattern.compile("(\\w*[^\\W_])\\.(\\w*[^\\W_])");

    private final JobView job;
    private final TableFilters filters;

    FilterChecks(JobView job) {
        this.job = job;
        this.filters = job.transforms().filters();
    }

    private BusinessPlugin plugin() {
        return job.plugins().business(TableFilters.PLUGIN);
    }

    /** What needs no server. A stored filter was judged when it was applied, but perhaps by an earlier release. */
    List<Finding> ofForm() {
        List<Finding> findings = new ArrayList<>();
        Transforms.allFilters(job.config())
                .forEach(filter -> plugin().validate(Options.of(TableFilters.options(List.of(filter))))
                        .forEach(fault -> findings.add(placed(filter, fault))));
        for (Filter filter : required()) {
            Matcher name = PLAIN_NAME.matcher(filter.table());
            if (name.matches() && !mayBePicked(filter, new TableName(name.group(1), name.group(2)))) {
                findings.add(noTable(
                        filter,
                        "No rule picks " + filter.table() + ", so its " + filter.noun() + " holds nothing back.",
                        ""));
            }
        }
        return findings;
    }

    /** Where that hangs on how a server treats case, and it does not answer, {@link #ofPatterns} decides later. */
    private boolean mayBePicked(Filter filter, TableName name) {
        try {
            return isPicked(filter, name);
        } catch (DuckulaException unanswered) {
            return true;
        }
    }

    /** {@code tables} are all that the job's source has or had, as far as that is known. */
    List<Finding> ofPatterns(Collection<TableName> tables) {
        if (!required().isEmpty() && tables.stream().allMatch(name -> job.ruleOf(name) == null)) {
            return List.of(Finding.error(
                            PreflightCodes.FILTER_UNVERIFIED,
                            "The rules pick no table that exists and that the account may see, so it cannot be told whether the filters are spelt right.",
                            "Create the tables or grant SELECT on them, or give each filter `optional: true`.")
                    .about("filters"));
        }
        List<Finding> findings = new ArrayList<>();
        for (Filter filter : required()) {
            if (tables.stream().noneMatch(name -> filter.pattern().matches(name) && isPicked(filter, name))) {
                String nearest = Spelling.nearest(
                        filter.table(), tables.stream().map(TableName::toString).toList());
                findings.add(noTable(
                        filter,
                        "The " + filter.noun() + " of " + filter.table()
                                + " picks none of the job's tables, so it holds nothing back.",
                        nearest == null || nearest.equals(filter.table()) ? "" : "Did you mean " + nearest + "? "));
            }
        }
        return findings;
    }

    /** For a job whose tables are known only once their rows arrive: a filter that just misses one of them. */
    List<Finding> ofNearMisses(Table table) {
        List<Filter> own = filters.of(table);
        List<String> names =
                List.of(table.qualifiedName(), table.qualifiedName().replaceAll("[0-9]", ""));
        return required().stream()
                .filter(filter -> filter.column().isEmpty() || filter.is("add") || table.indexOf(filter.column()) >= 0)
                .filter(filter -> own.stream().noneMatch(other -> standsFor(other, filter)))
                .filter(filter ->
                        names.stream().anyMatch(name -> Spelling.nearest(filter.table(), List.of(name)) != null))
                .map(filter -> noTable(
                        filter,
                        "Rows of " + table.qualifiedName() + " arrive, and the " + filter.noun() + " of "
                                + filter.table()
                                + " does not pick them. The job has no instance that could show which table is meant.",
                        ""))
                .toList();
    }

    /**
     * For a job without an instance, which cannot ask whether its source ignores case: a filter that would then apply to the table.
     *
     * @param known the tables that the source is known to have
     */
    List<Finding> ofOtherCase(Table table, Collection<TableName> known) {
        if (!table.qualifiedName().equals(lower(table.qualifiedName()))
                || known.stream().map(TableName::toString).anyMatch(name -> !name.equals(lower(name)))) {
            return List.of();
        }
        List<Filter> own = filters.of(table);
        return Stream.concat(
                        job.config().filters().stream()
                                .filter(filter -> filter.pattern()
                                        .withCase(NameCase.IGNORED)
                                        .matches(table)),
                        Stream.ofNullable(job.config()
                                        .rules()
                                        .withCase(NameCase.IGNORED)
                                        .match(table.database(), table.name()))
                                .flatMap(rule -> RuleFilters.of(rule).stream()))
                .filter(filter -> own.stream().noneMatch(other -> standsFor(other, filter)))
                .limit(1)
                .map(filter -> placed(
                        filter,
                        Finding.error(
                                PreflightCodes.FILTER_NO_TABLE,
                                "Rows of " + table.qualifiedName() + " arrive, and a " + filter.kind()
                                        + " filter misses them only by the letter case of a name.",
                                "Spell the table as it arrives, or give the job the field instance.")))
                .toList();
    }

    /** Whether the first filter is of the same kind and on the same column as the second, and so can replace it. */
    static boolean standsFor(Filter own, Filter other) {
        return own.is(UserInput.fold(other.kind()))
                && (other.is("sql") || other.is("colname") || own.column().equalsIgnoreCase(other.column()));
    }

    private List<Filter> required() {
        return job.config().filters().stream()
                .filter(filter -> !filter.optional())
                .toList();
    }

    /** A dump may read fewer tables than the task whose filters it has. */
    private boolean isPicked(Filter filter, TableName name) {
        return job.reads(name)
                || (!ownFilters().contains(filter) && job.config().baseRules().match(name) != null);
    }

    private Finding noTable(Filter filter, String problem, String hint) {
        return placed(
                filter,
                Finding.error(
                        PreflightCodes.FILTER_NO_TABLE,
                        problem,
                        hint + "Check the spelling and letter case of its table; a final _ stands for a shard's number."
                                + " If the table need not exist, give the filter `optional: true`."));
    }

    private List<Filter> ownFilters() {
        if (job.spec() instanceof DumpSpec dump) {
            return dump.filters();
        }
        return job.is(Kind.OFFLINE) ? List.of() : job.config().filters();
    }

    private Finding placed(Filter filter, Finding finding) {
        if (ownFilters().contains(filter)) {
            return finding.about(filter.memberAmong(ownFilters()));
        }
        return finding.about(job.config().filters().contains(filter) ? "task" : "rules");
    }

    /** Has the plugin judge each table's filters against its columns, and the source each query. */
    List<Finding> ofColumns(List<Table> tables, PluginContext context) {
        Map<Map<String, String>, List<Table>> alike = new LinkedHashMap<>();
        tables.forEach(table -> alike.computeIfAbsent(filters.optionsFor(table), unused -> new ArrayList<>())
                .add(table));
        alike.remove(Map.<String, String>of());
        List<Finding> findings = new ArrayList<>();
        alike.forEach((options, some) -> plugin().check(Options.of(options), some, context)
                .forEach(found -> findings.add(found.place().member().isEmpty() ? found.about("filters") : found)));
        if (!alike.isEmpty() && findings.stream().noneMatch(Finding::isError)) {
            findings.add(Finding.ok("The filters fit their tables; tables: "
                    + alike.values().stream().mapToInt(List::size).sum() + "."));
        }
        return findings;
    }

    /** A column that the source computes from a masked one gives that one away, unless it has a mask of its own. */
    List<Finding> ofGeneratedColumns(List<Table> tables, SourceConnections instances) {
        List<Table> suspects = tables.stream()
                .filter(table -> table.columns().stream().anyMatch(Column::generated))
                .filter(table ->
                        filters.of(table).stream().anyMatch(filter -> filter.is("mask") && filter.hidesColumns()))
                .toList();
        List<Finding> findings = new ArrayList<>();
        if (suspects.isEmpty()) {
            return findings;
        }
        InstanceSpec instance = job.config().instance();
        MetadataReader.ColumnDependencies dependencies = instance == null
                ? (table, generated, column) -> true
                : instances
                        .metadata(instance)
                        .dependencies(suspects.stream().map(Table::database).collect(Collectors.toSet()));
        List<Table> shown = job.filtered(suspects);
        for (int index = 0; index < suspects.size(); index++) {
            Table table = suspects.get(index);
            List<Filter> masks = filters.of(table).stream()
                    .filter(filter -> filter.is("mask"))
                    .toList();
            for (String column : derived(table, masks, dependencies)) {
                if (shown.get(index).indexOf(column) >= 0
                        && masks.stream().noneMatch(mask -> mask.column().equalsIgnoreCase(column))) {
                    findings.add(Finding.error(
                                    PreflightCodes.FILTER_GENERATED_COLUMN,
                                    "The column " + table.qualifiedName() + "." + column
                                            + " is generated from a masked one, and would be sent as it is.",
                                    "Give it a mask too, leave it out with a colname filter, or give it the mask `none` if it reveals nothing.")
                            .about("filters"));
                }
            }
        }
        return findings;
    }

    /** A generated column refers only to generated columns before it.  */
    private static List<String> derived(
            Table table, List<Filter> masks, MetadataReader.ColumnDependencies dependencies) {
        Set<String> secret = masks.stream()
                .filter(Filter::hidesColumns)
                .map(mask -> lower(mask.column()))
                .collect(Collectors.toCollection(HashSet::new));
        List<String> derived = new ArrayList<>();
        for (Column column : table.columns()) {
            if (column.generated()
                    && secret.stream()
                            .anyMatch(name -> dependencies.mayUse(TableName.of(table), column.name(), name))) {
                secret.add(lower(column.name()));
                derived.add(column.name());
            }
        }
        return derived;
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
