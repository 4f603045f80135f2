package io.duckula.plugin;

import java.util.List;
import java.util.function.Supplier;

/** One result of validating options or of a preflight check. Immutable. */
public final class Finding {
    /** How much a finding matters. */
    public enum Severity {
        /** Checked and in order. */
        OK,
        /** The job can run, but the operator should know. */
        WARNING,
        /** The job cannot run. It stops before it writes, or waits if the finding {@linkplain #isOutage is an outage}. */
        ERROR
    }

    private final Severity severity;
    private final Code code;
    private final Place place;
    private final String problem;
    private final String cure;
    private final boolean outage;

    private Finding(Severity severity, Code code, Place place, String problem, String cure, boolean outage) {
        this.severity = severity;
        this.code = code;
        this.place = place;
        this.problem = problem;
        this.cure = cure;
        this.outage = outage;
    }

    /** Something that was checked and is in order. */
    public static Finding ok(String message) {
        return new Finding(Severity.OK, Code.UNSPECIFIED, Place.NONE, message, "", false);
    }

    /** A risk that does not stop the job. */
    public static Finding warning(String message, String cure) {
        return warning(Code.UNSPECIFIED, message, cure);
    }

    /** The same, with a code. */
    public static Finding warning(Code code, String message, String cure) {
        return new Finding(Severity.WARNING, code, Place.NONE, message, cure, false);
    }

    /** A fault in what the user wrote, which stops the job. */
    public static Finding error(String message, String cure) {
        return error(Code.INVALID_INPUT, message, cure);
    }

    /** A fault that stops the job. */
    public static Finding error(Code code, String message, String cure) {
        return new Finding(Severity.ERROR, code, Place.NONE, message, cure, false);
    }

    /** The fault that an exception describes. That of a {@link RetriableException} is an outage. */
    public static Finding error(DuckulaException failure) {
        return new Finding(
                Severity.ERROR,
                failure.code(),
                failure instanceof SpecTextException mistake ? mistake.place() : Place.NONE,
                failure.problem(),
                failure.cure(),
                failure instanceof RetriableException);
    }

    /** What a check finds, or else its failure as the only finding. */
    public static List<Finding> attempt(Supplier<List<Finding>> check) {
        try {
            return check.get();
        } catch (DuckulaException e) {
            return List.of(error(e));
        }
    }

    /** The failure of a step, such as parsing an option, as a finding; none if it passes. An outage is thrown. */
    public static List<Finding> faultOf(Runnable step) {
        try {
            step.run();
            return List.of();
        } catch (FatalException e) {
            return List.of(error(e));
        }
    }

    /** This finding, as one about an option such as {@code tls.mode}. The host then shows it at that option's line. */
    public Finding about(String option) {
        return at(place.about(option));
    }

    /** This finding at another place. */
    public Finding at(Place other) {
        return new Finding(severity, code, other, problem, cure, outage);
    }

    /** This finding with some words before its problem. */
    public Finding prefixed(String words) {
        return new Finding(severity, code, place, words + problem, cure, outage);
    }

    /** This finding as one that does not stop anything. */
    public Finding asWarning() {
        return new Finding(Severity.WARNING, code, place, problem, cure, outage);
    }

    /** How much it matters. */
    public Severity severity() {
        return severity;
    }

    /** Whether its severity is {@link Severity#ERROR}. */
    public boolean isError() {
        return severity == Severity.ERROR;
    }

    /** The kind of finding. */
    public Code code() {
        return code;
    }

    /** Where in the specs it belongs. */
    public Place place() {
        return place;
    }

    /** What was found, without the {@link #place}. */
    public String problem() {
        return problem;
    }

    /** What was found, and where. */
    public String message() {
        return place + problem;
    }

    /** What to do about it; empty for {@link Severity#OK}. */
    public String cure() {
        return cure;
    }

    /** Whether time may cure it, so that a job waits in place of stopping. */
    public boolean isOutage() {
        return outage;
    }

    /** The exception with which a job answers this error. */
    public DuckulaException toException() {
        return outage ? new RetriableException(code, message(), cure) : new FatalException(code, message(), cure);
    }

    @Override
    public String toString() {
        return (severity + ": " + message() + " " + cure).strip();
    }
}
