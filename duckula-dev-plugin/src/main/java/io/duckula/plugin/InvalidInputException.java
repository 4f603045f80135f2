package io.duckula.plugin;

import org.jspecify.annotations.Nullable;

/** What the user typed cannot be used. Nothing was changed, and the command exits with 2. */
public class InvalidInputException extends DuckulaException {
    private static final long serialVersionUID = 1L;

    /** Takes whole sentences: what happened and where, and what the operator should do. */
    public InvalidInputException(String problem, String cure) {
        super(Code.INVALID_INPUT, problem, cure, null);
    }

    /** The same, with a cause, whose stack trace is logged only when debugging. */
    public InvalidInputException(String problem, String cure, @Nullable Throwable cause) {
        super(Code.INVALID_INPUT, problem, cure, cause);
    }

    /** A failure with a code, by which programs and the runbook know it. */
    public InvalidInputException(Code code, String problem, String cure) {
        super(code, problem, cure, null);
    }

    /** The same, with a cause. */
    public InvalidInputException(Code code, String problem, String cure, @Nullable Throwable cause) {
        super(code, problem, cure, cause);
    }
}
