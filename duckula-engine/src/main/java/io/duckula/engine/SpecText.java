package io.duckula.engine;

/**
 * The YAML of one or more specs.
 *
 * @param name what errors call it, such as the name of its file
 */
public record SpecText(String name, String yaml) {
    /** The name only, because the text may hold secrets. */
    @Override
    public String toString() {
        return name;
    }
}
