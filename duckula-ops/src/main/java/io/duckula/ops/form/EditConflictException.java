package io.duckula.ops.form;

import io.duckula.plugin.InvalidInputException;

/** Someone else changed a spec after this editor had last seen it. Nothing was stored. */
public final class EditConflictException extends InvalidInputException {

    private static final long serialVersionUID = 1L;

    EditConflictException(String what) {
        super("Someone else has changed " + what + " meanwhile.", "Look at what is stored now, and try again.");
    }
}
