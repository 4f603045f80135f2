package io.duckula.plugin;

/** One result of validating options or of a preflight check. */
public final class Finding {
    /** How much a finding matters. */
    public enum Severity {
        /** Checked and in order. */
        OK,
        /** The job can run, but the operator should know. */
        WARNING,
        /** The job cannot run. */
        ERROR
    }

    private final Severity severity;
    private final String message;
    private final String cure;

    private Finding(Severity severity, String message, String cure) {
        this.severity = severity;
        this.message = message;
        this.cure = cure;
    }

    /** Something that was checked and is in order. */
    public static Finding ok(String message) {
        return new Finding(Severity.OK, message, "");
    }

    /** A risk that does not stop the job. */
    public static Finding warning(String message, String cure) {
        return new Finding(Severity.WARNING, message, cure);
    }

    /** A fault that stops the job. */
    public static Finding error(String message, String cure) {
        return new Finding(Severity.ERROR, message, cure);
    }

    /** The fault that an exception describes. */
    public static Finding error(DuckulaException failure) {
        return error(failure.problem(), failure.cure());
    }

    /** How much it matters. */
    public Severity severity() {
        return severity;
    }

    /** What was found, and where. */
    public String message() {
        return message;
    }

    /** What to do about it; empty for {@link Severity#OK}. */
    public String cure() {
        return cure;
    }

    @Override
    public String toString() {
        return (severity + ": " + message + " " + cure).strip();
    }
}
