package io.duckula.task.capture;

import io.duckula.plugin.FatalException;

/** Why a transaction cannot be delivered. {@link Capture} adds where it is. */
final class UndeliverableException extends FatalException {
    private static final long serialVersionUID = 1L;

    UndeliverableException(String problem, String cure) {
        super(problem, cure);
    }
}
