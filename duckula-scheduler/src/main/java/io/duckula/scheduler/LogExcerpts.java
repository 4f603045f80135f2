package io.duckula.scheduler;

/** The parts of a log that a status shows. */
final class LogExcerpts {
    private static final int LONGEST = 4000;

    private LogExcerpts() {}

    static String end(String log) {
        return log.substring(Math.max(0, log.length() - LONGEST)).strip();
    }
}
