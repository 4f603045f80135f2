package io.duckula.common.index;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The concrete indexes behind a declared one.
 *
 * @param current the one that is searched
 * @param shadow the one that is being built to replace it, if any
 */
public record IndexState(String current, @Nullable String shadow) {
    /** What writers must write to. */
    public List<String> concreteNames() {
        return shadow == null ? List.of(current) : List.of(current, shadow);
    }
}
