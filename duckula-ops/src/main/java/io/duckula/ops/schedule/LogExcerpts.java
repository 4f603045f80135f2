package io.duckula.ops.schedule;

/** The parts of a log that a status shows. */
final class LogExcerpts {
    private static final int LONGEST = 4000;

    private LogExcerpts() {}

    /** Of a verify's last lines, the one that sums up or, after a failure, all. */
    static String verdict(String log) {
        return end(log.lines()
                .filter(line -> line.startsWith("Compared "))
                .reduce((earlier, later) -> later)
                .orElse(log));
    }

    static String end(String log) {
        return log.substring(Math.max(0, log.length() - LONGEST)).strip();
    }
}
