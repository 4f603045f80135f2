package io.duckula.plugin;

import org.jspecify.annotations.Nullable;

/**
 * A failure that an operator can act on. Its type decides what the host does next, and its text is shown without a
 * stack trace, so write whole sentences: what happened and where, then the cure. Never put a secret in either.
 */
public abstract class DuckulaException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Code code;
    private final String problem;
    private final String cure;

    DuckulaException(String problem, String cure, @Nullable Throwable cause) {
        this(Code.UNSPECIFIED, problem, cure, cause);
    }

    DuckulaException(Code code, String problem, String cure, @Nullable Throwable cause) {
        super(problem + " " + cure, cause);
        this.code = code;
        this.problem = problem;
        this.cure = cure;
    }

    /** The kind of failure. */
    public final Code code() {
        return code;
    }

    /** The code, the problem and the cure, as people are shown them. */
    public final String describe() {
        return code.label(problem + " " + cure);
    }

    /** What happened, and where. */
    public final String problem() {
        return problem;
    }

    /** What the operator should do. */
    public final String cure() {
        return cure;
    }
}
