package io.duckula.plugin;

import org.jspecify.annotations.Nullable;

/** One change can never be delivered as it is. The host names its table and key, and never skips it silently. */
public class BadRowException extends DuckulaException {
    private static final long serialVersionUID = 1L;

    /** Takes whole sentences: what happened and where, and what the operator should do. */
    public BadRowException(String problem, String cure) {
        super(problem, cure, null);
    }

    /** The same, with a cause, whose stack trace is logged only when debugging. */
    public BadRowException(String problem, String cure, @Nullable Throwable cause) {
        super(problem, cure, cause);
    }

    /** A failure with a code, by which programs and the runbook know it. */
    public BadRowException(Code code, String problem, String cure) {
        super(code, problem, cure, null);
    }

    /** The same, with a cause. */
    public BadRowException(Code code, String problem, String cure, @Nullable Throwable cause) {
        super(code, problem, cure, cause);
    }
}
