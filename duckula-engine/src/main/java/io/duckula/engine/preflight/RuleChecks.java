package io.duckula.engine.preflight;

import static java.util.Objects.requireNonNull;

import io.duckula.common.legacy.LegacyValues;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.Catalog;
import io.duckula.common.source.catalog.TableDefinition;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.TableSelection;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.Kind;
import io.duckula.engine.transform.ColumnNames;
import io.duckula.engine.transform.Outbox;
import io.duckula.plugin.Finding;
import io.duckula.plugin.SpecTextException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Finds rules that do not do what they seem to. */
final class RuleChecks {
    private static final List<String> DUMP_ITEMS = List.of("wheresql", "needCols");
    private static final List<String> PLACING_ITEMS = List.of("index", "topic", "dbtb", "key");

    private RuleChecks() {}

    /** What needs no server. */
    static List<Finding> ofItems(JobView job) {
        List<Finding> findings = new ArrayList<>();
        for (Rule rule :
                job.is(Kind.DUMP) ? List.<Rule>of() : job.config().rules().all()) {
            for (String item : DUMP_ITEMS) {
                if (!rule.items()
                        .getOrDefault(item.toLowerCase(Locale.ROOT), "")
                        .isEmpty()) {
                    findings.add(Finding.error(
                                    PreflightCodes.RULE_ITEM_IGNORED,
                                    "The item " + item + " of " + rule + " narrows only a dump, so this job would send "
                                            + (item.equals("wheresql") ? "every row." : "every column."),
                                    "Write a filter of the kind "
                                            + (item.equals("wheresql") ? "regular or sql" : "colname")
                                            + " in its place, or move the item to the rules of a dump.")
                            .about("rules"));
                }
            }
        }
        return findings;
    }

    /** One finding for each rule that loses tables to an earlier one. */
    static List<Finding> ofTables(JobView job, List<Table> tables) {
        Rules rules = job.config().rules();
        Map<Rule, Finding> findings = new LinkedHashMap<>();
        for (Table table : rules.all().size() > 1 ? tables : List.<Table>of()) {
            Rule first = job.ruleOf(TableName.of(table));
            Rule later = first == null ? null : rules.shadowedBy(first, table.database(), table.name());
            if (later != null) {
                findings.putIfAbsent(
                        later,
                        Finding.error(
                                        PreflightCodes.RULE_SHADOWED,
                                        table.qualifiedName() + " is taken by " + first + ", so " + later
                                                + " never gets its rows.",
                                        "A table has one rule in a job. Put the narrower rule first, take the table out of one"
                                                + " of them, or send it to the second place with a second job.")
                                .about("rules"));
            }
        }
        return List.copyOf(findings.values());
    }

    /** Judges the columns and the topic that a rule names, given a table as it is sent. */
    static List<Finding> ofSent(JobView job, Table table, ColumnNames names) {
        try {
            if (Rules.isOutbox(table.rule())) {
                Outbox.payloadOf(table);
            }
            if (!job.config().isLog(table.rule(), job.plugins())) {
                for (String column : job.transforms().filters().placingNames(table)) {
                    if (table.indexOf(column) >= 0
                            && names.inSource(column, table).isEmpty()) {
                        throw new SpecTextException(
                                "rules",
                                column,
                                0,
                                "The rows of " + table.qualifiedName() + " are placed by " + column
                                        + ", which is computed, so an entry could not be traced to its row.",
                                "Name columns that the source has. They may be renamed.");
                    }
                }
            }
            if (job.spec() instanceof ConsumerSpec consumer
                    && consumer.source().equals(consumer.middleware())
                    && job.config().sends(TableName.of(table), consumer.topic())) {
                throw new SpecTextException(
                        "rules",
                        requireNonNull(table.rule().item("topic")),
                        0,
                        table.qualifiedName()
                                + " may be written to the topic that this consumer reads, which would never end.",
                        "Name another topic.");
            }
            return List.of();
        } catch (SpecTextException e) {
            return List.of(Finding.error(e));
        }
    }

    /** A dumped row replaces what another job wrote, so one with fewer columns erases the rest. */
    static List<Finding> ofNarrowDump(JobView dump, List<Table> tables, Catalog catalog, StreamingJobs jobs) {
        List<Finding> findings = new ArrayList<>();
        List<Table> narrow = tables.stream()
                .filter(table -> !TableSelection.neededColumns(table.rule()).isEmpty())
                .toList();
        if (!dump.is(Kind.DUMP) || narrow.isEmpty()) {
            return findings;
        }
        for (JobView other : jobs.otherThan(dump)
                .filter(other -> StreamingJobs.haveSameTarget(other, dump))
                .toList()) {
            narrow.stream()
                    .flatMap(table -> erased(table, requireNonNull(catalog.find(TableName.of(table))), other).stream())
                    .findFirst()
                    .ifPresent(findings::add);
        }
        return findings;
    }

    private static Optional<Finding> erased(Table dumped, TableDefinition schema, JobView other) {
        Rule rule = other.ruleOf(TableName.of(dumped));
        if (rule == null
                || !PLACING_ITEMS.stream()
                        .allMatch(item ->
                                Objects.equals(rule.item(item), dumped.rule().item(item)))) {
            return Optional.empty();
        }
        Table whole = schema.toTable(TableName.of(dumped), rule, dumped.zone());
        List<String> missing = other.filtered(List.of(whole)).get(0).columns().stream()
                .map(Column::name)
                .filter(column -> dumped.indexOf(column) < 0)
                .toList();
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.error(
                                PreflightCodes.DUMP_ERASES_COLUMNS,
                                "With needCols, the dump would replace the rows of " + dumped.qualifiedName() + " that "
                                        + other.key() + " writes by rows without " + String.join(", ", missing) + ".",
                                "Remove needCols. To leave columns out of the target, give " + other.key()
                                        + " a colname filter.")
                        .about("rules"));
    }

    /** A table of the target has the source's types, which legacy values are not of. */
    static List<Finding> ofLegacyValues(JobView consumer, List<Table> tables, StreamingJobs jobs) {
        if (!consumer.config().middleware().type().equals("jdbc")) {
            return List.of();
        }
        return jobs.upstreamOf(consumer).stream()
                .filter(task -> task.config().legacyValues())
                .flatMap(
                        task -> task.filtered(tables).stream()
                                .flatMap(
                                        table -> table.columns().stream()
                                                .filter(LegacyValues::distorts)
                                                .map(
                                                        column -> Finding.error(
                                                                PreflightCodes.LEGACY_VALUES,
                                                                task.key() + " has legacyValues, so "
                                                                        + table.qualifiedName() + "." + column.name()
                                                                        + " would arrive changed, as 255 does as -1, or text as Base64.",
                                                                "Remove legacyValues from that task. If other readers need it, give this consumer a task and a topic of its own."))))
                .limit(1)
                .toList();
    }
}
