package io.duckula.faults;

import io.duckula.common.job.Warning;
import io.duckula.faults.Comparison.Difference;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Decides whether the promise holds: the targets end up equal to the source, or a warning names the table. */
final class Judge {
    /** Differences that stay the same for this long, with every job running, are there to stay. */
    private static final Duration STANDSTILL = Duration.ofSeconds(45);

    private static final Map<Comparison.Target, List<Job>> WRITERS = Map.of(
            Comparison.Target.DIRECT_INDEX, List.of(Job.SEARCH, Job.SEARCH_DUMP),
            Comparison.Target.RELAYED_INDEX, List.of(Job.BUS, Job.BUS_DUMP, Job.RELAY),
            Comparison.Target.REDIS, List.of(Job.CACHE, Job.CACHE_DUMP));

    private final Deployment deployment;
    private final Operator operator;
    private final Journal journal;
    private final Tally tally;

    Judge(Deployment deployment, Operator operator, Journal journal, Tally tally) {
        this.deployment = deployment;
        this.operator = operator;
        this.journal = journal;
        this.tally = tally;
    }

    /** Gives the jobs time to catch up, and throws if a difference without a warning stays. */
    void requireEqual(Comparison comparison) {
        Instant end = Instant.now().plus(Waits.PATIENCE);
        Instant lastProgress = Instant.now();
        List<Difference> all;
        List<Difference> unexcused = List.of();
        do {
            Waits.pause(1000);
            List<Difference> before = unexcused;
            all = comparison.differences();
            unexcused = withoutExcused(all);
            if (!operator.tend() || !unexcused.equals(before)) {
                lastProgress = Instant.now();
            }
        } while (!unexcused.isEmpty()
                && Instant.now().isBefore(end)
                && Instant.now().isBefore(lastProgress.plus(STANDSTILL)));
        report(comparison, all, unexcused);
    }

    private List<Difference> withoutExcused(List<Difference> all) {
        List<Difference> left = new ArrayList<>(all);
        WRITERS.forEach((target, jobs) -> jobs.stream()
                .flatMap(job -> warningsOf(job).stream())
                .forEach(key -> left.removeIf(difference -> difference.place().target() == target
                        && covers(key, difference.place().table()))));
        return left;
    }

    /** A dump that ends before it has read its late rows again warns of all its tables, with a time in the key. */
    private boolean covers(String warningKey, String table) {
        return warningKey.endsWith(":" + deployment.name + "." + table) || warningKey.matches("late:\\d{4}-.*Z");
    }

    private List<String> warningsOf(Job job) {
        return deployment.status(job).warnings().stream().map(Warning::key).toList();
    }

    private void report(Comparison comparison, List<Difference> all, List<Difference> unexcused) {
        for (Job job : Job.values()) {
            if (!warningsOf(job).isEmpty()) {
                journal.note("warnings of " + job + ": " + warningsOf(job));
            }
        }
        List<Difference> excused = new ArrayList<>(all);
        excused.removeAll(new HashSet<>(unexcused));
        tally.add("entries compared", comparison.size());
        tally.add("differences without a warning", unexcused.size());
        excused.forEach(each -> tally.add(
                "differences excused by a warning, in the table " + each.place().table(), 1));
        journal.note("compared " + comparison.size() + " entries; excused: " + summary(excused));
        if (!unexcused.isEmpty()) {
            throw new AssertionError("Differences without a warning: " + summary(unexcused) + ". Among them:\n"
                    + unexcused.stream().limit(20).map(Difference::toString).collect(Collectors.joining("\n")));
        }
    }

    private static Map<String, Long> summary(List<Difference> differences) {
        return differences.stream()
                .collect(Collectors.groupingBy(
                        each -> each.kind() + " " + each.place().table() + " in "
                                + each.place().target(),
                        TreeMap::new,
                        Collectors.counting()));
    }
}
