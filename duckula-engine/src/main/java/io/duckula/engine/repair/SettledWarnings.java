package io.duckula.engine.repair;

import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.deadletter.ParkedChange;
import io.duckula.common.index.IndexStore;
import io.duckula.common.job.JobStatus;
import io.duckula.common.job.StoredJob;
import io.duckula.common.request.Request;
import io.duckula.common.request.RequestResult;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableSelection;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SyncPolicy;
import io.duckula.dump.repair.RequestRun;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.job.JobRows;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.change.Rule;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Clears the warnings and dead letters whose causes a complete repair has dealt with, unless they were raised again since it was asked for. */
final class SettledWarnings {
    /** What may have affected any table of a job. A dump's {@code late} has a time in place of a table. */
    private static final Pattern OF_WHOLE_JOB = Pattern.compile(
            "verify|moved|slot-lost|dumped-earlier|rules|filters|gtid-gap|failover|crash|dumped-again|more-warnings|redis-restart|cancelled|replica-updates|skipped|(skipped|unlogged):.*|late:\\d{4}-\\d\\d-\\d\\dT.*Z");

    /** The kinds that are left out here outlast a repair. */
    private static final Pattern OF_TABLE =
            Pattern.compile("(?s)(?!cascade:|numbered:|tombstones:|kafka-partitions:)[^:]+:([^.]+)\\.(.+)");

    /** A log is never sent the deletes that it has missed, so only this kind ends with its rows. */
    private static final String SETTLED_BY_ROWS = "columns:";

    private SettledWarnings() {}

    /** {@code found} is null if the target was not read back. */
    static void clear(ResolvedJob job, ResolvedJob subject, RequestRun run, RequestResult.@Nullable Comparison found) {
        Request request = run.request();
        boolean repairs = Set.of(Request.Action.RESYNC, Request.Action.REPAIR, Request.Action.VERIFY_AND_REPAIR)
                .contains(request.action());
        boolean provesEqual = request.action() == Request.Action.VERIFY && found != null && found.found() == 0;
        if (!(repairs || provesEqual) || !request.scope().where().isEmpty()) {
            return;
        }
        List<SpecKey> warned = jobsAround(job, subject)
                .filter(key -> !job.engine().job(key).warnings().isEmpty()
                        || job.engine().job(key).status().counts().containsKey(JobStatus.DEAD_LETTERS))
                .toList();
        if (warned.isEmpty()) {
            return;
        }
        String obstacle = obstacle(job, subject, found);
        if (obstacle != null) {
            run.note("No warning was cleared, because " + obstacle + ".");
            return;
        }
        Set<TableName> right = wholeTables(subject, request.scope());
        for (SpecKey key : warned) {
            StoredJob stored = job.engine().job(key);
            Set<TableName> present = wholeTables(ResolvedJob.of(key, job.engine()), Request.Scope.of(List.of()));
            Map<String, String> settled = new HashMap<>(stored.warningStamps());
            settled.entrySet()
                    .removeIf(warning -> Instant.parse(warning.getValue()).isAfter(Instant.parse(request.createdAt()))
                            || (!repairs && !warning.getKey().equals("verify"))
                            || (found == null && !warning.getKey().startsWith(SETTLED_BY_ROWS))
                            || !isSettled(warning.getKey(), present, right));
            stored.clearUnlessRaisedAgain(settled).forEach(warning -> run.note("cleared " + key + " " + warning.key()));
            if (found != null) {
                removeLetters(ResolvedJob.of(key, job.engine()), right, run);
            }
        }
    }

    /** An archive is not searched for orphans, so a delete that it has missed may still be due. */
    private static void removeLetters(ResolvedJob job, Set<TableName> right, RequestRun run) {
        DeadLetters letters = new DeadLetters(
                job.engine().session(), job.key().kind().label(), job.key().id());
        boolean keeps = job.config().sync().onDrift() == SyncPolicy.OnDrift.KEEP;
        long removed = 0;
        for (DeadLetters.Stored stored : letters.list()) {
            ParkedChange change = stored.letter().change();
            TableName table = change == null ? null : new TableName(change.database(), change.table());
            Rule rule = table == null || !right.contains(table) ? null : job.ruleOf(table);
            if (change != null
                    && rule != null
                    && !job.isLog(rule)
                    && !(keeps && change.hasBefore())
                    && stored.parkedAtMillis()
                            < Instant.parse(run.request().createdAt()).toEpochMilli()
                    && letters.remove(stored)) {
                removed++;
            }
        }
        if (removed > 0) {
            run.note("Dead letters of " + job.key() + " that were removed, because their rows are right now: " + removed
                    + ".");
        }
    }

    /** The job, the one whose rows it has written, and the dumps and offline jobs that write the job's rows to its target. */
    private static Stream<SpecKey> jobsAround(ResolvedJob job, ResolvedJob subject) {
        EngineContext engine = job.engine();
        Stream<SpecKey> based = Stream.of(Kind.DUMP, Kind.OFFLINE)
                .flatMap(kind -> engine.specs().keys(kind).stream())
                .filter(key -> engine.config(key).owner().equals(job.key()));
        boolean sameRows = Transforms.allFilters(subject.config())
                .allMatch(Transforms.allFilters(job.config()).toList()::contains);
        return (sameRows ? Stream.concat(Stream.of(job.key(), subject.key()), based) : Stream.of(subject.key()))
                .distinct();
    }

    private static @Nullable String obstacle(
            ResolvedJob job, ResolvedJob subject, RequestResult.@Nullable Comparison found) {
        if (found != null && found.remaining() > 0) {
            return "differences remain";
        }
        IndexStore store = new IndexStore(job.engine().specs());
        boolean rebuilding = subject.indexes().all().stream()
                .anyMatch(index -> index.concreteNames().size() > 1
                        || !store.declared(index.spec()).equals(index));
        return rebuilding ? "the index is being rebuilt, and only the one that is searched was repaired" : null;
    }

    /** Those of which the job writes every row and column. */
    private static Set<TableName> wholeTables(ResolvedJob job, Request.Scope scope) {
        Set<TableName> names = new HashSet<>();
        for (JobRows rows : JobRows.of(job)) {
            try (SnapshotReader reader = rows.reader()) {
                rows.select(reader, table -> scope.includes(TableName.of(table))).stream()
                        .filter(table -> table.equals(TableSelection.whole(
                                table.name(), table.request().rule())))
                        .forEach(table -> names.add(table.name()));
            }
        }
        return names;
    }

    /** A table that has gone is repaired by the request that its DROP starts, and 4.0.0 left nothing to find its entries by. */
    static boolean isSettled(String key, Set<TableName> present, Set<TableName> right) {
        if (OF_WHOLE_JOB.matcher(key).matches()) {
            return !right.isEmpty() && right.containsAll(present);
        }
        Matcher parts = OF_TABLE.matcher(key);
        return parts.matches() && right.contains(new TableName(parts.group(1), parts.group(2)));
    }
}
