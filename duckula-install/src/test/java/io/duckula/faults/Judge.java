package io.duckula.faults;

import io.duckula.faults.Comparison.Difference;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Decides whether the promise holds: every target ends up equal to the source. */
final class Judge {
    /** Differences that stay the same for this long, with every job running, are there to stay. */
    private static final Duration STANDSTILL = Duration.ofSeconds(45);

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

    /** Gives the jobs time to catch up and to repair, and throws if a difference stays. */
    void requireEqual(Comparison comparison) {
        Instant end = Instant.now().plus(Waits.PATIENCE);
        Instant lastProgress = Instant.now();
        List<Difference> found = List.of();
        do {
            Waits.pause(2000);
            List<Difference> before = found;
            found = comparison.differences();
            if (!operator.tend()
                    || !found.equals(before)
                    || operator.jobs().stream()
                            .anyMatch(job -> !deployment.status(job).requests().isEmpty())) {
                lastProgress = Instant.now();
            }
        } while (!found.isEmpty()
                && Instant.now().isBefore(end)
                && Instant.now().isBefore(lastProgress.plus(STANDSTILL)));
        tally.add("entries compared", comparison.size());
        tally.add("differences", found.size());
        journal.note("compared " + comparison.size() + " entries");
        if (!found.isEmpty()) {
            throw new AssertionError("Differences: " + summary(found) + ". Among them:\n"
                    + found.stream().limit(20).map(Difference::toString).collect(Collectors.joining("\n")));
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
