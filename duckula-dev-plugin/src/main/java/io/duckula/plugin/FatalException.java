package io.duckula.plugin;

import org.jspecify.annotations.Nullable;

/** The job cannot go on until an operator acts. It stops, with its checkpoint before the cause. */
public class FatalException extends DuckulaException {
    private static final long serialVersionUID = 1L;

    /** Takes whole sentences: what happened and where, and what the operator should do. */
    public FatalException(String problem, String cure) {
        super(problem, cure, null);
    }

    /** The same, with a cause, whose stack trace is logged only when debugging. */
    public FatalException(String problem, String cure, @Nullable Throwable cause) {
        super(problem, cure, cause);
    }

    /** A failure with a code, by which programs and the runbook know it. */
    public FatalException(Code code, String problem, String cure) {
        super(code, problem, cure, null);
    }

    /** The same, with a cause. */
    public FatalException(Code code, String problem, String cure, @Nullable Throwable cause) {
        super(code, problem, cure, cause);
    }
}
