package io.duckula.ops.migration;

import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;

/** The original's plugins have another interface, so a job that needs one cannot be carried over. */
final class OldPlugins {
    static final String CURE = "Port it to the new interface, as docs/plugins.md shows.";

    private OldPlugins() {}

    static InvalidInputException refuse(String role, String name) {
        return new InvalidInputException(
                "It needs the " + role + " plugin " + UserInput.quote(name) + " of duckula 2.",
                CURE + " Then write the job's spec.");
    }
}
