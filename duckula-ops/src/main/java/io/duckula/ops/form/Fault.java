package io.duckula.ops.form;

import io.duckula.plugin.DuckulaException;

/** Why a form was refused, shown beside one input or above them all. */
public record Fault(String problem, String cure) {

    /** An input that must be filled in is empty. A page can say this in the user's language. */
    public static final Fault MISSING = new Fault("This is required.", "");

    public static Fault of(DuckulaException failure) {
        return new Fault(failure.code().label(failure.problem()), failure.cure());
    }
}
