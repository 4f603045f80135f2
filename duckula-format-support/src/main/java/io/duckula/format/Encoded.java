package io.duckula.format;

import io.duckula.plugin.ByteSink;
import java.util.function.Consumer;

/** Encodes ahead of time what many messages share. */
public final class Encoded {
    private Encoded() {}

    /** What the writer appends to an empty sink. */
    public static byte[] of(Consumer<ByteSink> writer) {
        ByteSink sink = new ByteSink();
        writer.accept(sink);
        return sink.toByteArray();
    }
}
