package io.duckula.engine.preflight;

import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.Catalog;
import io.duckula.common.source.catalog.TableDefinition;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.transform.ColumnNames;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.Template;
import io.duckula.plugin.receiver.TargetKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges the tables that a job hands to its receiver: whether the target can take them, and whether they would destroy rows. */
final class TargetChecks {
    private final JobView job;
    private final StreamingJobs jobs;
    private final ColumnNames names;
    private final KeyClashes clashes = new KeyClashes();

    /** The tables that share an area and had no row when they were judged. */
    private final Map<TableName, LocatedTable> empty = new HashMap<>();

    /** The tables that go to a database server, which could be another after an outage. */
    private final Map<TableName, Table> inDatabases = new HashMap<>();

    /** Where each table with a key goes, in the form in which it was last judged. */
    private final Map<TableName, LocatedTable> places = new HashMap<>();

    private boolean knowsOtherJobs;

    TargetChecks(JobView job, StreamingJobs jobs) {
        this.job = job;
        this.jobs = jobs;
        this.names = jobs.columnNames(job);
    }

    static Finding notChecked(SpecKey other, DuckulaException cause) {
        return Finding.warning(
                PreflightCodes.NOT_CHECKED,
                "The job could not be checked against " + other + ". " + cause.problem(),
                "Run `duckula check` again where that can be reached.");
    }

    /** {@code schemas} gives a table's definition at the source, or null if that is not known. */
    List<Finding> ofRows(
            List<Table> tables, Function<TableName, @Nullable TableDefinition> schemas, SourceConnections instances) {
        List<LocatedTable> located = job.locate(tables);
        List<Finding> findings = new ArrayList<>(job.is(Kind.DUMP) ? List.of() : ofOldValues(tables, located, schemas));
        tables.forEach(table -> findings.addAll(RuleChecks.ofSent(job, table, names)));
        if (located.isEmpty()) {
            return findings;
        }
        findings.addAll(WriteLoops.find(job, located, jobs, instances));
        for (LocatedTable table : located) {
            boolean unique = UniqueKeyChecks.coversOwnKey(table);
            if (!unique) {
                TableDefinition schema = schemas.apply(table.name());
                unique = schema != null && UniqueKeyChecks.coversIndex(table, schema, job, names);
                // A message of the original's formats names no key, so nothing can be said against the rule's.
                boolean unknown = schema == null
                        && table.table().key().isEmpty()
                        && !table.location().key().isEmpty();
                if (!unique && !unknown && !UniqueKeyChecks.isVouchedFor(table, job)) {
                    findings.add(UniqueKeyChecks.notUnique(table));
                }
            }
            addToArea(job, table, unique);
            places.put(table.name(), table);
            if (!table.location().server().isEmpty()) {
                inDatabases.put(table.name(), table.table());
            }
        }
        if (!knowsOtherJobs) {
            addOtherJobs(instances, findings);
            knowsOtherJobs = true;
        }
        findings.addAll(ofClashes(located, instances, true));
        return findings;
    }

    /** An entry can be removed only if the log says where it was. */
    private List<Finding> ofOldValues(
            List<Table> tables, List<LocatedTable> located, Function<TableName, @Nullable TableDefinition> schemas) {
        Map<TableName, Set<String>> placing = new LinkedHashMap<>();
        located.stream()
                .filter(table -> !Set.copyOf(table.location().key())
                        .equals(Set.copyOf(table.table().key())))
                .forEach(table -> placing.put(
                        table.name(),
                        table.keyColumns().stream()
                                .map(column -> names.inSource(column.name(), table.table()))
                                .collect(Collectors.toCollection(LinkedHashSet::new))));
        for (Table table : tables) {
            Map<String, String> items =
                    Rules.isOutbox(table.rule()) ? Map.of() : table.rule().items();
            Stream.concat(
                            Stream.of(items.getOrDefault("splitkey", "").split(",", -1)),
                            Stream.of("topic", "key")
                                    .flatMap(item -> Template.columnsIn(items.getOrDefault(item, "")).stream()))
                    .map(name -> table.indexOf(name.strip()))
                    .filter(column -> column >= 0)
                    .forEach(column -> placing.computeIfAbsent(TableName.of(table), unused -> new LinkedHashSet<>())
                            .add(names.inSource(table.columnName(column), table)));
        }
        return placing.entrySet().stream()
                .flatMap(table -> Stream.ofNullable(schemas.apply(table.getKey()))
                        .flatMap(schema -> schema.requireOldValues(table.getValue()).stream()))
                .toList();
    }

    private void addToArea(JobView writer, LocatedTable table, boolean indexed) {
        for (JobInput input : table.location().key().isEmpty() ? List.<JobInput>of() : jobs.inputsOf(writer)) {
            if (input.carries(table.name())) {
                clashes.add(table.location(), AreaTable.of(input, table, indexed));
            }
        }
    }

    private List<Finding> ofClashes(List<LocatedTable> tables, SourceConnections instances, boolean watchEmpty) {
        Map<TableName, LocatedTable> byName = new HashMap<>();
        tables.forEach(table -> byName.put(table.name(), table));
        return clashes.judge(tables, instances, name -> {
            if (watchEmpty) {
                empty.put(name, byName.get(name));
            }
        });
    }

    /** Shards on several servers are merged by a task for each. */
    private void addOtherJobs(SourceConnections instances, List<Finding> findings) {
        for (JobView other : jobs.otherThan(job).filter(this::mayShareAnArea).toList()) {
            try {
                for (JobInput input : jobs.inputsOf(other)) {
                    Catalog catalog = instances
                            .metadata(input.instance())
                            .catalog(other.config().rules()::mayMatchDatabase);
                    for (LocatedTable table : other.locate(other.filtered(
                            other.tablesIn(catalog, input.instance().timeZone())))) {
                        if (input.carries(table.name())
                                && !table.location().key().isEmpty()) {
                            clashes.add(
                                    table.location(), AreaTable.of(input, table, UniqueKeyChecks.coversOwnKey(table)));
                        }
                    }
                }
            } catch (DuckulaException e) {
                findings.add(notChecked(other.key(), e));
            }
        }
    }

    /** A database says which server it is, so there even two urls may lead to one area. */
    private boolean mayShareAnArea(JobView other) {
        return (inDatabases.isEmpty()
                        ? StreamingJobs.haveSameTarget(other, job)
                        : StreamingJobs.haveSameTargetType(other, job))
                && !Collections.disjoint(places(other), places(job));
    }

    private static Set<String> places(JobView job) {
        String item = job.config().targetKind(job.plugins()) == TargetKind.LOG ? "topic" : "index";
        return job.config().rules().all().stream()
                .map(rule -> rule.items().getOrDefault(item, ""))
                .collect(Collectors.toSet());
    }

    /** As {@link KeyClashes#ofNewRow}. */
    @Nullable
    Function<SourceConnections, List<Finding>> ofNewRow(Row row) {
        LocatedTable table = clashes.hasSharedAreas() ? places.get(TableName.of(row.table())) : null;
        return table == null ? null : clashes.ofNewRow(table, row);
    }

    boolean awaitsFirstRows() {
        return !empty.isEmpty();
    }

    /** Judges a table that was empty, now that a row of it has come. It counts as judged once {@link #forget} is called. */
    List<Finding> ofFirstRow(TableName name, SourceConnections instances) {
        LocatedTable table = empty.get(name);
        return table == null ? List.of() : ofClashes(List.of(table), instances, false);
    }

    boolean wasEmpty(TableName name) {
        return empty.containsKey(name);
    }

    void forget(TableName name) {
        empty.remove(name);
    }

    /** Asks the target again which server it is. */
    List<Finding> ofServer(SourceConnections instances) {
        return ofLoops(List.copyOf(inDatabases.values()), instances);
    }

    List<Finding> ofLoops(List<Table> tables, SourceConnections instances) {
        return WriteLoops.find(job, job.locate(tables), jobs, instances);
    }
}
