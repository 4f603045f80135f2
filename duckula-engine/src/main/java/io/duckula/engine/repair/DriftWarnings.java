package io.duckula.engine.repair;

import io.duckula.common.job.StoredJob;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableRequest;
import io.duckula.common.source.read.TableSelection;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.config.EngineContext;
import io.duckula.plugin.change.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The warnings that some jobs had when this was constructed. A complete repair that begins later may clear them. */
public final class DriftWarnings {
    /** What may have affected any table of a job. A dump's {@code late} has a time in place of a table. */
    private static final Pattern OF_WHOLE_JOB = Pattern.compile(
            "verify|moved|rules|filters|gtid-gap|failover|more-warnings|redis-restart|skipped:.*|late:\\d{4}-\\d\\d-\\d\\dT.*Z");
    /** The causes that are left out here outlast a repair. */
    private static final Pattern OF_TABLE =
            Pattern.compile("(?s)(?!cascade:|numbered:|tombstones:|kafka-partitions:)[^:]+:([^.]+)\\.(.+)");

    private record Job(SpecKey key, StoredJob stored, Rules rules, Map<String, String> stamps) {}

    private final List<Job> jobs;

    private DriftWarnings(List<Job> jobs) {
        this.jobs = jobs;
    }

    DriftWarnings(EngineContext engine, List<TargetWriters.Writer> writers) {
        this(new ArrayList<>());
        for (TargetWriters.Writer writer : writers) {
            StoredJob stored = engine.job(writer.key());
            Map<String, String> stamps = stored.warningStamps();
            if (!stamps.isEmpty()) {
                jobs.add(new Job(writer.key(), stored, writer.config().rules(), stamps));
            }
        }
    }

    /** Those of one of the jobs. */
    public DriftWarnings of(SpecKey key) {
        return new DriftWarnings(
                jobs.stream().filter(job -> job.key.equals(key)).toList());
    }

    public boolean isEmpty() {
        return jobs.isEmpty();
    }

    /** Clears what is settled now that these tables are right, unless it was raised again; names each as {@code JOB KEY}. */
    public List<String> clear(List<TableRequest> repaired, SnapshotReader reader) {
        List<String> cleared = new ArrayList<>();
        for (Job job : jobs) {
            Set<TableName> present = TableSelection.matching(job.rules, reader).stream()
                    .map(TableSelection::name)
                    .collect(Collectors.toSet());
            Set<TableName> right = repaired.stream()
                    .filter(table -> isWrittenBy(job, table.name(), table.rule()))
                    .map(TableRequest::name)
                    .collect(Collectors.toSet());
            Map<String, String> settled = new HashMap<>(job.stamps);
            settled.keySet().removeIf(key -> !isSettled(key, present, right));
            if (!settled.isEmpty()) {
                job.stored
                        .clearUnlessRaisedAgain(settled)
                        .forEach(warning -> cleared.add(job.key + " " + warning.key()));
            }
        }
        return cleared;
    }

    private static boolean isWrittenBy(Job job, TableName table, Rule repairedUnder) {
        Rule rule = job.rules.match(table.database(), table.table());
        return rule != null && TargetWriters.placeOf(rule).equals(TargetWriters.placeOf(repairedUnder));
    }

    /** The entries of a table that has gone were scanned only if it was a shard of one that is still there. */
    static boolean isSettled(String key, Set<TableName> present, Set<TableName> right) {
        if (OF_WHOLE_JOB.matcher(key).matches()) {
            return !right.isEmpty() && right.containsAll(present);
        }
        Matcher parts = OF_TABLE.matcher(key);
        if (!parts.matches()) {
            return false;
        }
        TableName table = new TableName(parts.group(1), parts.group(2));
        return present.contains(table)
                ? right.contains(table)
                : right.stream().anyMatch(other -> stem(other).equals(stem(table)));
    }

    private static TableName stem(TableName shard) {
        return new TableName(
                shard.database().replaceFirst("\\d+$", ""), shard.table().replaceFirst("\\d+$", ""));
    }
}
