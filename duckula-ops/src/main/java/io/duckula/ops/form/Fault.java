package io.duckula.ops.form;

import io.duckula.plugin.DuckulaException;

/** Why a form was refused, shown beside one input or above them all. */
public record Fault(String problem, String cure) {

    /** An input that must be filled in is empty. A page can say this in the user's language. */
    public static final Fault MISSING = new Fault("This is required.", "");

    /** The spec was deleted while its form was open, and its secret with it. */
    public static final Fault SECRET_GONE = new Fault("The stored secret has been deleted.", "Type it again.");

    public String describe() {
        return (problem + " " + cure).strip();
    }

    public static Fault of(DuckulaException failure) {
        return new Fault(failure.code().label(failure.problem()), failure.cure());
    }
}
