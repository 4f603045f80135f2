package io.duckula.plugin.change;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rule that captured a table: where its changes go, and how. Immutable. */
public interface Rule {
    /** A rule with the given items, whose names are lower case. */
    static Rule of(Map<String, String> items) {
        Map<String, String> copy = Map.copyOf(items);
        return () -> copy;
    }

    /** The items, such as {@code topic} or {@code index}, by lower-case name. */
    Map<String, String> items();

    /** The item of this lower-case name, or null if the rule has none. */
    default @Nullable String item(String name) {
        return items().get(name);
    }
}
