package io.duckula.engine;

import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.SpecParser;
import java.util.List;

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

    /** Reads the specs of some texts. */
    public static SpecParser parse(List<SpecText> texts, Secrets secrets) {
        SpecParser parser = new SpecParser(secrets);
        texts.forEach(text -> parser.read(text.name, text.yaml));
        return parser;
    }
}
