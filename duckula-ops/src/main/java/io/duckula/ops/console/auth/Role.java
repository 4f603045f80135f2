package io.duckula.ops.console.auth;

import com.fasterxml.jackson.annotation.JsonValue;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.util.Locale;
import java.util.stream.Stream;

/** What a caller may do. Each role includes those before it. */
public enum Role {
    /** Reads, and changes nothing but their own password. */
    VIEWER,
    /** Does everything, which includes managing users. */
    OPERATOR;

    /**
     * The role of this name, in any letter case.
     *
     * @throws InvalidInputException if there is none
     */
    public static Role parse(String name) {
        return Stream.of(values())
                .filter(role -> role.label().equals(UserInput.fold(name)))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        "The role " + UserInput.quote(name) + " is unknown.", "Use viewer or operator."));
    }

    /** The name that users write. */
    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean includes(Role other) {
        return compareTo(other) >= 0;
    }
}
