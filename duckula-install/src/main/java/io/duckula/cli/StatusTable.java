package io.duckula.cli;

import io.duckula.common.ProductVersion;
import io.duckula.common.job.JobProcess;
import io.duckula.common.job.JobStatus;
import io.duckula.common.job.LocalStatus;
import io.duckula.common.job.Warning;
import io.duckula.common.request.RequestStatus;
import io.duckula.common.source.Retention;
import io.duckula.scheduler.JobPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jobs' status for people: a row for each, and their errors, warnings and standbys beneath. */
final class StatusTable {
    /** The position comes last, since a GTID set can be very long. */
    private static final List<String> HEADINGS =
            List.of("KIND", "ID", "STATE", "HOST", "PID", "LAG", "CHANGES", "HTTP", "POSITION");

    private static final String NONE = "-";

    private StatusTable() {}

    static List<String> lines(
            List<JobStatus> jobs,
            Function<JobStatus, JobPlan> planOf,
            Function<JobStatus, @Nullable Retention> keptFor) {
        if (jobs.isEmpty()) {
            return List.of("There are no jobs. Declare one with 'duckula apply -f FILE'.");
        }
        List<String> lines =
                align(Stream.concat(Stream.of(HEADINGS), jobs.stream().map(StatusTable::row))
                        .toList());
        for (JobStatus job : jobs) {
            List<String> notes = notes(job);
            Retention kept = keptFor.apply(job);
            if (kept != null) {
                notes.add(
                        kept.trouble() == null
                                ? "retains " + kept.bytes() + " bytes of its source's log"
                                : "trouble: " + kept.trouble());
            }
            notes.addAll(notes(job, planOf.apply(job)));
            if (!notes.isEmpty()) {
                lines.add("");
                lines.add(job.kind() + "/" + job.id());
                notes.forEach(note -> lines.add("  " + note));
            }
        }
        return lines;
    }

    /** A warning on one line. */
    static String describe(Warning warning) {
        return oneLine(
                "[" + warning.key() + "] since " + warning.since() + ": " + warning.message() + " " + warning.cure());
    }

    /** A request on one line. */
    static String describe(RequestStatus request) {
        return oneLine(request.action() + " " + request.id() + " [" + request.cause() + "] since " + request.createdAt()
                + ": " + request.describe() + ". " + request.reason());
    }

    private static List<String> row(JobStatus job) {
        return Stream.of(
                        job.kind(),
                        job.id(),
                        job.state().label(),
                        job.host(),
                        job.pid(),
                        lag(job.lagMs()),
                        LocalStatus.changes(job.counts()),
                        job.processes().isEmpty()
                                ? null
                                : job.processes().get(0).http(),
                        job.position())
                .map(cell -> oneLine(Objects.toString(cell, NONE)))
                .toList();
    }

    private static List<String> notes(JobStatus job) {
        List<String> notes = new ArrayList<>();
        String error = job.describeError();
        if (error != null) {
            notes.add("error: " + oneLine(error));
        }
        job.warnings().forEach(warning -> notes.add("warning " + describe(warning)));
        job.requests().forEach(request -> notes.add(describe(request)));
        Long letters = job.counts().get(JobStatus.DEAD_LETTERS);
        if (letters != null) {
            notes.add("dead letters: " + letters + "; see 'duckula dead-letters " + job.kind() + " " + job.id() + "'");
        }
        if (job.processes().size() > 1) {
            job.processes()
                    .forEach(process -> notes.add(oneLine("process %s on %s: %s, lag %s, position %s"
                            .formatted(
                                    process.pid(),
                                    process.host(),
                                    process.state().label(),
                                    lag(process.lagMs()),
                                    Objects.toString(process.position(), NONE)))));
        }
        job.processes().stream()
                .map(JobProcess::version)
                .distinct()
                .filter(version -> !version.isEmpty())
                .forEach(version -> notes.add(oneLine("runs duckula " + version
                        + (version.equals(ProductVersion.TEXT) ? "" : ", and this is " + ProductVersion.TEXT))));
        job.standbys().forEach(standby -> notes.add("standby: process " + standby.pid() + " on " + standby.host()));
        return notes;
    }

    private static List<String> notes(JobStatus job, JobPlan plan) {
        List<String> notes = new ArrayList<>();
        String waiting = plan.waiting(job);
        if (waiting != null) {
            ("should run: " + waiting)
                    .lines()
                    .forEach(line -> notes.add((notes.isEmpty() ? "" : "  ") + oneLine(line)));
        } else if (plan.started()) {
            notes.add(plan.server() == null ? "started, and run by hand" : "started, on the server " + plan.server());
            Stream.ofNullable(plan.problem()).forEach(problem -> notes.add(oneLine(problem)));
        } else {
            Stream.ofNullable(plan.problem()).forEach(problem -> notes.add("schedule: " + oneLine(problem)));
        }
        Stream.ofNullable(plan.nextRun()).forEach(time -> notes.add("next run: " + time));
        Stream.ofNullable(plan.nextVerify()).forEach(time -> notes.add("next verify: " + time));
        Stream.ofNullable(plan.lastVerify()).forEach(found -> notes.add("last verify: " + oneLine(found)));
        return notes;
    }

    private static String lag(@Nullable Long millis) {
        if (millis == null) {
            return NONE;
        }
        Duration lag = Duration.ofMillis(millis);
        if (lag.toHours() > 0) {
            return lag.toHours() + "h" + lag.toMinutesPart() + "m";
        }
        if (lag.toMinutes() > 0) {
            return lag.toMinutes() + "m" + lag.toSecondsPart() + "s";
        }
        return lag.toSeconds() > 0 ? lag.toSeconds() + "s" : millis + "ms";
    }

    static List<String> align(List<List<String>> rows) {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            Arrays.setAll(
                    widths, column -> Math.max(widths[column], row.get(column).length()));
        }
        List<String> lines = new ArrayList<>();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                line.append(row.get(column))
                        .append(" ".repeat(widths[column] - row.get(column).length() + 2));
            }
            lines.add(line.toString().stripTrailing());
        }
        return lines;
    }

    /** Messages quote rows and statements, whose control characters must not reach a terminal. */
    static String oneLine(String text) {
        return text.replaceAll("\\p{Cc}+", " ");
    }
}
