package io.duckula.format;

import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.Options;
import java.util.List;
import java.util.Objects;

/**
 * An option of a format that takes one of two words. Names and words are compared ignoring case, as in specs.
 *
 * @param usual the word that holds if the option is not given
 */
public record Choice(String name, String usual, String other) {
    /** Whether the options choose {@link #other}. Throws {@link InvalidInputException} for a third word. */
    public boolean isOther(Options options) {
        String word = word(options);
        if (!word.equalsIgnoreCase(usual) && !word.equalsIgnoreCase(other)) {
            throw new InvalidInputException(
                    "The serializer's option " + name + " has an unknown value.",
                    "Use " + usual + " or " + other + ".");
        }
        return word.equalsIgnoreCase(other);
    }

    String word(Options options) {
        return Objects.requireNonNullElse(options.spelledAs(List.of(name)).get(name), usual);
    }
}
