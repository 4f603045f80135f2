package io.duckula.serializer.json;

import io.duckula.format.Choice;
import io.duckula.format.FormatPlugin;

/** A format whose messages are JSON text. */
abstract class JsonFormat extends FormatPlugin {
    static final Choice ZERO_DATES = new Choice("zeroDates", "keep", "nullify");

    JsonFormat(String name, Choice... choices) {
        super(name, choices);
    }

    @Override
    public final boolean isText() {
        return true;
    }
}
