package io.duckula.sandbox;

import io.duckula.plugin.FatalException;

/** A server, a tool or a statement failed. Unchecked, so that tests and lambdas stay short. */
public final class SandboxException extends FatalException {
    private static final long serialVersionUID = 1L;

    SandboxException(String problem, String detail) {
        super(problem, detail);
    }

    SandboxException(String problem, Exception cause) {
        super(problem, cause.toString(), cause);
    }

    /** For a wait that was interrupted; keeps the thread's interrupt. */
    static SandboxException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new SandboxException("Interrupted while waiting for a child process.", cause);
    }
}
