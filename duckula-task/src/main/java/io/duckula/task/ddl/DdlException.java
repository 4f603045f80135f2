package io.duckula.task.ddl;

/** A statement cannot be read, or does not fit the catalog. It never leaves this package. */
final class DdlException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String reason;

    DdlException(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    String reason() {
        return reason;
    }
}
