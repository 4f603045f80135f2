package io.duckula.cli;

import io.duckula.dump.verify.Difference;
import io.duckula.dump.verify.VerifyResult;
import io.duckula.engine.repair.RepairResult;
import java.io.PrintWriter;
import java.util.stream.Collectors;

/** Prints what a comparison or a repair found. */
final class RepairText {
    /** The exit code while the target differs from the source. */
    static final int DIFFERENCES = 3;

    private RepairText() {}

    static void print(RepairResult result, boolean repaired, PrintWriter out) {
        VerifyResult comparison = result.comparison();
        if (comparison != null) {
            comparison.sample().forEach(each -> out.println(StatusTable.oneLine(each.describe())));
            if (comparison.found() > comparison.sample().size()) {
                out.println("and " + (comparison.found() - comparison.sample().size()) + " more");
            }
            out.println("Compared " + comparison.rows() + " rows and " + comparison.entries() + " entries: "
                    + counts(comparison) + ".");
            if (repaired && comparison.found() > 0) {
                out.println(
                        comparison.remaining() == 0
                                ? "All are repaired."
                                : comparison.remaining() + " could not be repaired.");
            }
        }
        result.cleared().forEach(warning -> out.println("cleared " + StatusTable.oneLine(warning)));
        result.notes().forEach(out::println);
    }

    private static String counts(VerifyResult comparison) {
        return comparison.found() == 0
                ? "no differences"
                : comparison.counts().entrySet().stream()
                        .filter(count -> count.getKey() != Difference.Kind.UNDECIDED || count.getValue() > 0)
                        .map(count -> count.getValue() + " " + count.getKey().label())
                        .collect(Collectors.joining(", "));
    }
}
