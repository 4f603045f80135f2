package io.duckula.common.text;

import io.duckula.plugin.InvalidInputException;

/** A fault at a known place in a text of several lines, from which the text's owner can tell the line. */
public final class TextFault extends InvalidInputException {
    private static final long serialVersionUID = 1L;

    private final int offset;

    public TextFault(int offset, String problem, String cure) {
        super(problem, cure);
        this.offset = offset;
    }

    /** Counted in characters from the first that is not blank. */
    public int offset() {
        return offset;
    }
}
