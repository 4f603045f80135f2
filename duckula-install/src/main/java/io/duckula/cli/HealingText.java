package io.duckula.cli;

import io.duckula.dump.verify.Difference;
import io.duckula.dump.verify.Verdict;
import io.duckula.ops.heal.Healing;
import java.io.PrintWriter;
import java.util.stream.Collectors;

/** Prints what a comparison or a repair found. */
final class HealingText {
    /** The exit code while the target differs from the source. */
    static final int DIFFERENCES = 3;

    private HealingText() {}

    static void print(Healing healing, boolean repaired, PrintWriter out) {
        Verdict verdict = healing.verdict();
        if (verdict != null) {
            verdict.sample()
                    .forEach(each -> out.println(StatusTable.oneLine(each.kind().label() + " " + each.subject()
                            + (each.detail().isEmpty() ? "" : ": " + each.detail()))));
            if (verdict.found() > verdict.sample().size()) {
                out.println("and " + (verdict.found() - verdict.sample().size()) + " more");
            }
            out.println("Compared " + verdict.rows() + " rows and " + verdict.entries() + " entries: " + counts(verdict)
                    + ".");
            if (repaired && verdict.found() > 0) {
                out.println(
                        verdict.remaining() == 0
                                ? "All are repaired."
                                : verdict.remaining() + " could not be repaired.");
            }
        }
        healing.cleared().forEach(warning -> out.println("cleared " + StatusTable.oneLine(warning)));
        healing.notes().forEach(out::println);
    }

    private static String counts(Verdict verdict) {
        return verdict.found() == 0
                ? "no differences"
                : verdict.counts().entrySet().stream()
                        .filter(count -> count.getKey() != Difference.Kind.UNDECIDED || count.getValue() > 0)
                        .map(count -> count.getValue() + " " + count.getKey().label())
                        .collect(Collectors.joining(", "));
    }
}
