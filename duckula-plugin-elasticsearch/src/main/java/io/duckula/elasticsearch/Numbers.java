package io.duckula.elasticsearch;

import io.duckula.plugin.OptionException;
import org.jspecify.annotations.Nullable;

/** Reads the numbers that users type. */
final class Numbers {
    private Numbers() {}

    /** Throws an {@link OptionException} that starts with {@code what} unless the text is a large enough whole number. */
    static int atLeast(int minimum, String text, String option, String what) {
        if (!text.strip().matches("[0-9]{1,9}") || Integer.parseInt(text.strip()) < minimum) {
            throw new OptionException(
                    option,
                    what + " is not a number that is allowed.",
                    "Write a whole number from " + minimum + " up.");
        }
        return Integer.parseInt(text.strip());
    }

    /** As {@link #atLeast}, but null for null. */
    static @Nullable Integer optional(int minimum, @Nullable String text, String option, String what) {
        return text == null ? null : atLeast(minimum, text, option, what);
    }
}
