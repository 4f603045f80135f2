package io.duckula.task.capture;

import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;

/** Why a transaction cannot be delivered. {@link Capture} adds where it is. */
final class UndeliverableException extends FatalException {
    private static final long serialVersionUID = 1L;

    UndeliverableException(Code code, String problem, String cure) {
        super(code, problem, cure);
    }
}
