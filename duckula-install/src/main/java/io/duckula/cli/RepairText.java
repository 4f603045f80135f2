package io.duckula.cli;

import io.duckula.common.request.RequestResult;
import io.duckula.dump.verify.Difference;
import java.io.PrintWriter;
import java.util.stream.Collectors;
import picocli.CommandLine.ExitCode;

/** Prints what a comparison or a repair found. */
final class RepairText {
    /** The exit code while the target differs from the source. */
    static final int DIFFERENCES = 3;

    private RepairText() {}

    /** Returns the exit code. */
    static int print(RequestResult result, boolean repaired, PrintWriter out) {
        RequestResult.Comparison comparison = result.comparison();
        if (comparison != null) {
            comparison.sample().forEach(each -> out.println(StatusTable.oneLine(each)));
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
        result.lines().forEach(line -> out.println(StatusTable.oneLine(line)));
        return comparison == null || comparison.remaining() == 0 ? ExitCode.OK : DIFFERENCES;
    }

    private static String counts(RequestResult.Comparison comparison) {
        return comparison.found() == 0
                ? "no differences"
                : comparison.counts().entrySet().stream()
                        .filter(count ->
                                !count.getKey().equals(Difference.Kind.UNDECIDED.label()) || count.getValue() > 0)
                        .map(count -> count.getValue() + " " + count.getKey())
                        .collect(Collectors.joining(", "));
    }
}
