package io.duckula.engine.preflight;

import static java.util.Objects.requireNonNull;

import io.duckula.common.filter.Filter;
import io.duckula.common.source.catalog.Catalog;
import io.duckula.common.source.catalog.MetadataReader;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.dump.document.DocumentPart;
import io.duckula.dump.document.DocumentShape;
import io.duckula.dump.document.Embeds;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.Finding;
import io.duckula.plugin.SpecTextException;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.Template;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Judges whether documents can be built and kept right: their tables, the indexes that look-ups need, and what a job is sent of each. */
public final class DocumentChecks {
    private final JobView job;
    private final StreamingJobs jobs;
    private final List<Finding> findings = new ArrayList<>();

    private DocumentChecks(JobView job, StreamingJobs jobs) {
        this.job = job;
        this.jobs = jobs;
    }

    /** What the source lacks for an index's documents. They are warnings, since a dump needs no old values. */
    public static List<Finding> ofIndex(IndexSpec index, InstanceSpec instance, EngineContext engine) {
        if (index.embeds().isEmpty()) {
            return List.of();
        }
        try (MetadataReader metadata = engine.source(instance).metadata()) {
            Catalog catalog = metadata.catalog(database -> new Embeds(List.of(index)).mayIncludeDatabase(database)
                    || index.parts().get(0).table().rules().mayMatchDatabase(database));
            List<DocumentPart> parts = catalog.tables().entrySet().stream()
                    .filter(table -> index.parts()
                            .get(0)
                            .matches(table.getKey().database(), table.getKey().table()))
                    .map(table -> DocumentPart.ofRoot(
                            index,
                            table.getValue().toTable(table.getKey(), Rule.of(Map.of()), instance.timeZone()),
                            catalog,
                            any -> true))
                    .flatMap(root -> root.andBelow().skip(1))
                    .toList();
            return Stream.concat(
                            ofIndexes(parts, metadata).stream(),
                            parts.stream()
                                    .flatMap(part -> ofOldValues(part, catalog).stream())
                                    .map(Finding::asWarning))
                    .toList();
        }
    }

    private static List<Finding> ofIndexes(List<DocumentPart> parts, MetadataReader metadata) {
        Map<List<Object>, Optional<Finding>> byLookup = new LinkedHashMap<>();
        for (DocumentPart part : parts) {
            DocumentPart holder = part.isList() ? part : part.above();
            List<String> columns = joining(part).stream()
                    .map(name -> DocumentShape.column(
                                    holder.table(), name, part.embed().member())
                            .name())
                    .toList();
            byLookup.computeIfAbsent(
                    List.of(holder.name(), columns),
                    unused -> metadata.missingIndex(holder.name(), columns)
                            .map(sql -> Finding.warning(
                                            PreflightCodes.EMBED_INDEX_MISSING,
                                            holder.name() + " has no index on " + String.join(", ", columns)
                                                    + ", so each look-up for "
                                                    + part.embed().member() + " reads the whole table.",
                                            "Run: " + sql)
                                    .about(part.embed().member())));
        }
        return byLookup.values().stream().flatMap(Optional::stream).toList();
    }

    private static List<String> joining(DocumentPart part) {
        return part.isList() ? part.embed().foreignKey() : part.embed().via();
    }

    /** The log must tell which document a row has left. */
    private static Optional<Finding> ofOldValues(DocumentPart part, Catalog catalog) {
        List<String> columns = part.embed().foreignKey().stream()
                .map(name -> part.table().columnName(part.table().indexOf(name)))
                .toList();
        return requireNonNull(catalog.find(part.name()))
                .requireOldValues(columns)
                .map(finding -> finding.about(part.embed().member()));
    }

    /** The roots among a job's tables. Throws {@link SpecTextException} if its embeds do not fit the catalog. */
    private static List<DocumentPart> roots(JobView job, List<Table> tables, Catalog catalog) {
        Embeds embeds = job.embeds();
        return tables.stream()
                .flatMap(table -> Stream.ofNullable(embeds.indexOf(TableName.of(table), table.rule()))
                        .map(index -> DocumentPart.ofRoot(index, table, catalog, any -> true)))
                .toList();
    }

    /** Judges a job, given the tables of its rules. */
    static List<Finding> ofJob(
            JobView job, StreamingJobs jobs, List<Table> tables, Catalog catalog, SourceConnections instances) {
        if (job.embeds().isEmpty()) {
            return List.of();
        }
        DocumentChecks checks = new DocumentChecks(job, jobs);
        InstanceSpec instance = job.config().instance();
        List<JobView> upstream = jobs.upstreamOf(job);
        if (instance == null
                || upstream.size() > 1
                || upstream.stream()
                        .anyMatch(task -> !task.config().instanceId().equals(instance.id()))) {
            checks.refuse(
                    "instance",
                    "Its documents are read from the source, so it needs one instance that all of its topic's changes come from.",
                    "Give it the field instance, and its topic no more than one task.");
        } else if (Stream.concat(upstream.stream(), Stream.of(job))
                .anyMatch(each -> each.config().legacyValues())) {
            checks.refuse(
                    "legacyValues",
                    "Documents cannot be built from legacyValues.",
                    "Turn that option off, here and in the task before it.");
        } else {
            checks.judge(tables, catalog, instances.metadata(instance));
        }
        return checks.findings;
    }

    private void judge(List<Table> tables, Catalog catalog, MetadataReader metadata) {
        try {
            List<DocumentPart> roots = roots(job, tables, catalog);
            roots.forEach(root -> DocumentShape.of(root, DocumentPart::table));
            List<DocumentPart> parts =
                    roots.stream().flatMap(root -> root.andBelow().skip(1)).toList();
            findings.addAll(ofIndexes(parts, metadata));
            for (DocumentPart part : job.is(Kind.DUMP) ? List.<DocumentPart>of() : parts) {
                ofOldValues(part, catalog).ifPresent(findings::add);
                jobs.upstreamOf(job).forEach(task -> judgeUpstream(task, part));
            }
        } catch (SpecTextException e) {
            findings.add(Finding.error(
                            PreflightCodes.EMBED_UNFIT,
                            "An index that it writes does not fit the source. " + e.problem(),
                            e.cure())
                    .about("rules"));
        }
    }

    private void judgeUpstream(JobView task, DocumentPart part) {
        String topic = ((ConsumerSpec) job.spec()).topic();
        Template topics = task.config().topicsOf(part.name());
        List<Filter> filters = task.transforms().filters().of(part.table());
        if (topics == null
                || !topics.isFixed()
                || !topics.mayGive(topic)
                || Transforms.omitsOperations(filters.stream())) {
            refuse(
                    "topic",
                    "Its documents embed " + part.name() + ", and " + task.key()
                            + " does not send all of that table's changes to the topic " + topic + ".",
                    "Give that task the rule {tables: " + part.name() + ", topic: " + topic
                            + "}, and no opttype filter on it.");
        }
        if (filters.stream()
                .anyMatch(filter -> filter.is("mask")
                        && filter.hidesColumns()
                        && part.embed().foreignKey().stream().anyMatch(filter.column()::equalsIgnoreCase))) {
            refuse(
                    "topic",
                    task.key() + " masks the foreign key of " + part.name() + ", by which a change finds its document.",
                    "Move that mask to this consumer.");
        }
    }

    private void refuse(String member, String problem, String cure) {
        findings.add(Finding.error(PreflightCodes.EMBED_NOT_SENT, problem, cure).about(member));
    }
}
