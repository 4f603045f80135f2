package io.duckula.engine.preflight;

import static java.util.Objects.requireNonNull;

import io.duckula.common.filter.Filter;
import io.duckula.common.pipeline.TableValidator;
import io.duckula.common.source.catalog.Catalog;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.JobConfig;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Table;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The checks of one job against its real source and target, for {@code check}, for {@code apply}, and for one run of the job.
 * It changes nothing. One thread uses it at a time.
 *
 * <p>A run first judges the tables that its source has now. A backlog may hold them in other forms, and a consumer may never be
 * sent them. So a table that fails is left to be judged at its first row, if it is not certain to come as it is now.
 */
public final class Preflight {
    private final JobView job;
    private final StreamingJobs jobs;
    private final SourceChecks source;
    private @Nullable Start start;

    /** The tables that have passed the source's checks, and their definitions. */
    private record Start(List<Table> tables, Catalog catalog) {}

    public Preflight(JobSpec spec, JobConfig config, EngineContext engine) {
        this.job = new JobView(spec, config, engine);
        this.jobs = new StreamingJobs(engine);
        this.source = new SourceChecks(job, jobs);
    }

    /** The preflight of a stored job. */
    public static Preflight of(SpecKey key, EngineContext engine) {
        Map<SpecKey, Spec> used = engine.specs().withReferences(key);
        return new Preflight((JobSpec) requireNonNull(used.get(key)), JobConfig.of(key, used), engine);
    }

    /** Whether a finding says that filtered values may be sent under another name. */
    public static boolean mayLeak(Finding finding) {
        return finding.code().equals(PreflightCodes.FILTER_ESCAPED);
    }

    /** Whether an error lies in the specs, so that nothing short of another spec mends it. */
    public static boolean liesInSpecs(Finding finding) {
        return finding.isError()
                && (PreflightCodes.OF_SPECS.contains(finding.code())
                        || finding.place().column() > 0);
    }

    /** What can be found without any server. */
    public List<Finding> ofSpec() {
        return source.ofSpec();
    }

    /**
     * All that is found of the tables as they are now, good and bad.
     *
     * @param askTarget false to leave out the receiver's own check, while an index that it would miss is yet to be created
     */
    public List<Finding> findings(boolean askTarget) {
        List<Finding> findings = new ArrayList<>(source.ofSpec());
        boolean wellFormed = findings.stream().noneMatch(found -> found.isError() && !liesInSpecs(found));
        try (SourceConnections instances = job.instances()) {
            Catalog catalog = Catalog.UNKNOWN;
            List<Table> tables = List.of();
            try {
                Catalog today = wellFormed ? today(instances) : null;
                catalog = today == null ? catalog : today;
                tables = tablesIn(catalog);
                if (findings.isEmpty()) {
                    findings.addAll(source.ofPatterns(today, tables));
                }
                findings.addAll(source.ofTables(asArriving(tables), instances));
                findings.addAll(ofDocuments(tables, catalog, instances));
                findings.addAll(RuleChecks.ofNarrowDump(job, tables, catalog, jobs));
                findings.addAll(RuleChecks.ofLegacyValues(job, tables, jobs));
            } catch (DuckulaException e) {
                findings.add(Finding.error(e));
            }
            List<Table> sent = wellFormed ? sent(tables) : List.of();
            List<Finding> ofTarget = askTarget ? job.checkTarget(sent) : List.of();
            findings.addAll(ofTarget);
            if (ofTarget.stream().noneMatch(Finding::isOutage)) {
                findings.addAll(new TargetChecks(job, jobs).ofRows(sent, catalog::find, instances));
            }
        } catch (DuckulaException e) {
            findings.add(Finding.error(e));
        }
        return findings;
    }

    /** Documents are read as the source has them now, whatever form their tables have in a backlog. */
    private List<Finding> ofDocuments(List<Table> tables, Catalog catalog, SourceConnections instances) {
        if (job.embeds().isEmpty() || job.is(Kind.OFFLINE)) {
            return List.of();
        }
        List<Finding> findings = new ArrayList<>(DocumentChecks.ofJob(job, jobs, tables, catalog, instances));
        findings.addAll(source.ofTables(asArriving(job.embeddedIn(catalog, ZoneOffset.UTC)), instances));
        return findings;
    }

    /** The tables as a consumer's filters get them, if a task before it transforms them. */
    private List<Table> asArriving(List<Table> tables) {
        List<JobView> upstream = tables.isEmpty() ? List.of() : jobs.upstreamOf(job);
        return upstream.size() == 1
                        && upstream.get(0).config().filters().stream().anyMatch(Filter::isTransform)
                ? upstream.get(0).filtered(tables)
                : tables;
    }

    /** An offline job reads files, which need no server. */
    private @Nullable Catalog today(SourceConnections instances) {
        JobConfig config = job.config();
        InstanceSpec instance = config.instance();
        if (instance == null || job.is(Kind.OFFLINE)) {
            return null;
        }
        return instances
                .metadata(instance)
                .catalog(database -> config.rules().mayMatchDatabase(database)
                        || config.baseRules().mayMatchDatabase(database)
                        || job.embeds().mayIncludeDatabase(database));
    }

    private List<Table> tablesIn(Catalog catalog) {
        InstanceSpec instance = job.config().instance();
        List<Table> tables = job.tablesIn(catalog, instance == null ? ZoneOffset.UTC : instance.timeZone());
        return job.is(Kind.CONSUMER) && !tables.isEmpty()
                ? tables.stream()
                        .filter(table ->
                                jobs.inputsOf(job).stream().anyMatch(input -> input.carries(TableName.of(table))))
                        .toList()
                : tables;
    }

    /**
     * The tables as the receiver gets them. It is empty if a business plugin is involved, whose output is known only from real
     * rows.
     */
    private List<Table> sent(List<Table> tables) {
        List<JobView> upstream = tables.isEmpty() ? List.of() : jobs.upstreamOf(job);
        if (Stream.concat(upstream.stream(), Stream.of(job))
                .anyMatch(each -> !each.config().plugins().isEmpty())) {
            return List.of();
        }
        return job.filtered(upstream.size() == 1 ? upstream.get(0).filtered(tables) : tables);
    }

    /**
     * The first half of a run's preflight, before it fixes its position.
     *
     * @throws FatalException if the job must not run
     * @throws RetriableException while its source cannot be asked
     */
    public void requireSource() {
        if (start != null) {
            return;
        }
        require(source.ofSpec());
        try (SourceConnections instances = job.instances()) {
            Catalog today = today(instances);
            Catalog catalog = today == null ? Catalog.UNKNOWN : today;
            List<Table> tables = tablesIn(catalog);
            require(source.ofPatterns(today, tables));
            require(RuleChecks.ofNarrowDump(job, tables, catalog, jobs));
            require(RuleChecks.ofLegacyValues(job, tables, jobs));
            require(ofDocuments(tables, catalog, instances));
            start = new Start(passing(tables, catalog, some -> source.ofTables(asArriving(some), instances)), catalog);
        }
    }

    /** The second half, once the target is open; it fails as the first does. The result judges what comes later. */
    public TableValidator admit(PluginContext context) {
        requireSource();
        Start judged = requireNonNull(start);
        AtomicReference<TargetChecks> target = new AtomicReference<>();
        try (SourceConnections instances = job.instances()) {
            List<Table> passed = passing(judged.tables, judged.catalog, some -> {
                TargetChecks checks = new TargetChecks(job, jobs);
                target.set(checks);
                List<Table> sent = sent(some);
                // DDL that the task has yet to carry over may be what the target lacks.
                boolean mayBeBehind = job.targetFollowsSchema() && jobs.resumesUntracked(job.key());
                List<Finding> findings = new ArrayList<>(job.checkTarget(mayBeBehind ? List.of() : sent));
                if (findings.stream().noneMatch(Finding::isOutage)) {
                    findings.addAll(checks.ofRows(sent, judged.catalog::find, instances));
                }
                return findings;
            });
            start = null;
            source.recallLookAlikes(context);
            return new RunningPreflight(
                    job,
                    source,
                    requireNonNull(target.get()),
                    job.is(Kind.CONSUMER) ? List.of() : judged.tables,
                    sent(passed));
        }
    }

    /**
     * Returns all tables if they pass. Otherwise it checks and returns only those whose rows are certain to arrive in their
     * present form; the others are checked at their first row.
     */
    private List<Table> passing(List<Table> tables, Catalog today, Function<List<Table>, List<Finding>> check) {
        List<Finding> findings = check.apply(tables);
        if (findings.stream().noneMatch(found -> found.isError() && !found.isOutage())) {
            require(findings);
            return tables;
        }
        Catalog tracked = jobs.trackedBy(job.key());
        List<Table> certain = tables.stream()
                .filter(table -> !job.is(Kind.CONSUMER))
                .filter(table -> tracked == null
                        || Objects.equals(tracked.find(TableName.of(table)), today.find(TableName.of(table))))
                .toList();
        require(certain.size() == tables.size() ? findings : check.apply(certain));
        return certain;
    }

    /** Throws the first error that time cannot cure, else the first outage. */
    static void require(List<Finding> findings) {
        List<Finding> errors = findings.stream()
                .filter(Finding::isError)
                .sorted(Comparator.comparing(Finding::isOutage))
                .toList();
        if (errors.isEmpty()) {
            return;
        }
        Finding first = errors.get(0);
        throw errors.size() == 1 || first.isOutage()
                ? first.toException()
                : new FatalException(
                        first.code(),
                        first.message(),
                        first.cure() + " `duckula check` lists the other errors: " + (errors.size() - 1) + ".");
    }
}
