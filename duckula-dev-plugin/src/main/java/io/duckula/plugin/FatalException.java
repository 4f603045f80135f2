package io.duckula.plugin;

import org.jspecify.annotations.Nullable;

/** The job cannot go on until an operator acts. It stops, with its checkpoint before the cause. */
public class FatalException extends DuckulaException {
    private static final long serialVersionUID = 1L;

    public FatalException(String problem, String cure) {
        super(problem, cure, null);
    }

    public FatalException(String problem, String cure, @Nullable Throwable cause) {
        super(problem, cure, cause);
    }
}
