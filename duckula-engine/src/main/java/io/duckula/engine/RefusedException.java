package io.duckula.engine;

import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
import java.util.stream.Collectors;

/** An operation was refused for all of these reasons, and changed nothing. */
public final class RefusedException extends InvalidInputException {
    private static final long serialVersionUID = 1L;
    private static final int MOST_LISTED = 50;

    private final transient List<Finding> errors;

    public RefusedException(List<Finding> errors) {
        super(
                errors.stream()
                        .limit(MOST_LISTED)
                        .map(error -> error.code().label(error.message()) + "\n  " + error.cure())
                        .collect(Collectors.joining("\n")),
                "Nothing was stored. Correct "
                        + (errors.size() == 1 ? "this error" : "these " + errors.size() + " errors")
                        + " and apply again.");
        this.errors = List.copyOf(errors);
    }

    static void throwIfAny(List<Finding> errors) {
        if (!errors.isEmpty()) {
            throw new RefusedException(errors);
        }
    }

    /** Each reason, with its place and its cure. */
    public List<Finding> errors() {
        return errors;
    }
}
