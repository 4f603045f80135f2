package io.duckula.plugin;

import org.jspecify.annotations.Nullable;

/** A failure that time may cure, such as an outage. The host backs off and tries again, for ever and visibly. */
public class RetriableException extends DuckulaException {
    private static final long serialVersionUID = 1L;

    /** Takes whole sentences: what happened and where, and what the operator should do. */
    public RetriableException(String problem, String cure) {
        super(problem, cure, null);
    }

    /** The same, with a cause, whose stack trace is logged only when debugging. */
    public RetriableException(String problem, String cure, @Nullable Throwable cause) {
        super(problem, cure, cause);
    }

    /** A failure with a code, by which programs and the runbook know it. */
    public RetriableException(Code code, String problem, String cure) {
        super(code, problem, cure, null);
    }

    /** The same, with a cause. */
    public RetriableException(Code code, String problem, String cure, @Nullable Throwable cause) {
        super(code, problem, cure, cause);
    }
}
