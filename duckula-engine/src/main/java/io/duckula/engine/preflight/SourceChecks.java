package io.duckula.engine.preflight;

import static java.util.Objects.requireNonNull;

import io.duckula.common.filter.Filter;
import io.duckula.common.source.catalog.Catalog;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.PluginChoice;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.transform.LookupContext;
import io.duckula.plugin.Finding;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges the tables that a job reads: whether its rules and filters do to them what they seem to. */
final class SourceChecks {
    private static final String LOOK_ALIKES = "preflight.lookAlikes";

    private final JobView job;
    private final StreamingJobs jobs;
    private final FilterChecks filters;
    private final FilterEscapes escapes;
    private Set<TableName> known = Set.of();

    /** For a consumer, the hash codes of the tables that had a filtered one's columns before it first ran. */
    private Set<String> lookAlikes = new TreeSet<>();

    SourceChecks(JobView job, StreamingJobs jobs) {
        this.job = job;
        this.jobs = jobs;
        this.filters = new FilterChecks(job);
        this.escapes = new FilterEscapes(job);
    }

    /** What needs no server. */
    List<Finding> ofSpec() {
        return Stream.concat(RuleChecks.ofItems(job).stream(), filters.ofForm().stream())
                .toList();
    }

    /**
     * Judges the filters' patterns, and notes the tables whose copies must have filters too.
     *
     * @param today what the job's instance has now; null if it has none
     */
    List<Finding> ofPatterns(@Nullable Catalog today, List<Table> tables) {
        List<Finding> findings = new ArrayList<>();
        if (!job.hasFilters()) {
            return findings;
        }
        List<Catalog> tracked = Stream.concat(
                        Stream.ofNullable(baseTask()),
                        jobs.upstreamOf(job).stream().map(JobView::key))
                .map(jobs::trackedBy)
                .filter(Objects::nonNull)
                .toList();
        known = Stream.concat(Stream.ofNullable(today), tracked.stream())
                .flatMap(catalog -> catalog.names().stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (today != null || !tracked.isEmpty()) {
            findings.addAll(filters.ofPatterns(known));
        }
        List<Table> all = new ArrayList<>(tables);
        tracked.forEach(catalog -> all.addAll(job.tablesIn(catalog, ZoneOffset.UTC)));
        all.forEach(escapes::note);
        if (job.is(Kind.CONSUMER)) {
            all.stream()
                    .filter(table -> escapes.ofCopy(table).isPresent())
                    .forEach(table -> lookAlikes.add(hashOf(table)));
        }
        // The task stops at a copy that it sees being made, so one that it has not seen yet must not be loaded either.
        boolean follows = tracked.size() == 1 && !job.is(Kind.CONSUMER);
        for (Table table : tables) {
            boolean isNew = follows && tracked.get(0).isAbsent(TableName.of(table));
            escapes.ofCopy(table).ifPresent(copy -> findings.add(isNew ? copy : copy.asWarning()));
        }
        if (job.is(Kind.TASK) && today != null) {
            known = new HashSet<>(today.names());
        }
        return findings;
    }

    /** A consumer need not be sent DDL, so only its first run can tell which look-alikes are no later copies. */
    void recallLookAlikes(PluginContext context) {
        if (job.is(Kind.CONSUMER) && !known.isEmpty()) {
            String stored = context.recall(LOOK_ALIKES);
            if (stored == null) {
                context.remember(LOOK_ALIKES, String.join(" ", lookAlikes));
            } else {
                lookAlikes = new TreeSet<>(List.of(stored.split(" ", -1)));
            }
        }
    }

    private static String hashOf(Table table) {
        return Integer.toHexString(table.qualifiedName().hashCode());
    }

    private @Nullable SpecKey baseTask() {
        if (job.spec() instanceof DumpSpec dump) {
            return dump.task() == null ? null : new SpecKey(Kind.TASK, dump.task());
        }
        return job.config().owner();
    }

    /** What depends on each table's columns. */
    List<Finding> ofTables(List<Table> tables, SourceConnections instances) {
        List<Finding> findings = new ArrayList<>(RuleChecks.ofTables(job, tables));
        try (LookupContext context = job.context()) {
            if (job.hasFilters()) {
                findings.addAll(filters.ofColumns(tables, context));
                findings.addAll(filters.ofGeneratedColumns(tables, instances));
            }
            List<Table> shown = job.config().plugins().isEmpty() ? List.of() : job.filtered(tables);
            for (PluginChoice choice : job.config().plugins()) {
                job.plugins()
                        .business(choice.name())
                        .check(choice.options(), shown, context)
                        .forEach(found -> findings.add(found.about("plugins")));
            }
        }
        return findings;
    }

    /**
     * Judges a table of which a row has come in a form that was not judged yet. A message may describe only part of its table,
     * so whether the filters fit is left to them.
     */
    List<Finding> ofRow(Table table, SourceConnections instances) {
        List<Finding> findings = new ArrayList<>(RuleChecks.ofTables(job, List.of(table)));
        if (job.hasFilters()) {
            if (known.isEmpty()) {
                findings.addAll(filters.ofNearMisses(table));
            } else if (job.is(Kind.CONSUMER)
                    ? !lookAlikes.contains(hashOf(table))
                    : !known.contains(TableName.of(table))) {
                escapes.ofCopy(table).ifPresent(findings::add);
            }
            if (findings.isEmpty() && job.config().instance() == null) {
                findings.addAll(filters.ofOtherCase(table, known));
            }
            findings.addAll(filters.ofGeneratedColumns(List.of(table), instances));
            escapes.note(table);
        }
        return findings;
    }

    /** A consumer need not be sent DDL, so it meets a copy when it is about to create the copy's table. Filters may hide the columns. */
    List<Finding> ofSchemaUpdate(Table sent) {
        boolean mayBeCopy = job.is(Kind.CONSUMER)
                && job.hasFilters()
                && !known.isEmpty()
                && !lookAlikes.contains(hashOf(sent))
                && job.transforms().filters().of(sent).isEmpty();
        return mayBeCopy ? escapes.ofCopy(sent).stream().toList() : List.of();
    }

    List<Finding> ofDdl(Change ddl) {
        if (!job.hasFilters()) {
            return List.of();
        }
        List<Finding> findings = new ArrayList<>(escapes.ofDdl(ddl).stream().toList());
        // A copy would lose a computed column whose expression no longer fits, before any row has stopped the job.
        if (job.targetFollowsSchema()
                && job.is(Kind.TASK)
                && requireNonNull(ddl.schemaChange()).kind() == SchemaChange.Kind.ALTER
                && !ddl.table().columns().isEmpty()
                && job.transforms().filters().of(ddl.table()).stream().anyMatch(Filter::isTransform)) {
            try (LookupContext context = job.context()) {
                filters.ofColumns(List.of(ddl.table()), context).stream()
                        .filter(found -> found.place().column() > 0)
                        .forEach(findings::add);
            }
        }
        escapes.note(ddl.table());
        return findings;
    }
}
