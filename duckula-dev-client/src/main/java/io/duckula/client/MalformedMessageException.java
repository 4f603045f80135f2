package io.duckula.client;

/** The bytes are damaged, or are in another format than the one asked for. */
public final class MalformedMessageException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    MalformedMessageException(String problem) {
        super(problem);
    }

    MalformedMessageException(String problem, Throwable cause) {
        super(problem, cause);
    }
}
