package io.duckula.task.value;

import io.duckula.plugin.ByteSink;

/** Converts text in one of MySQL's charsets as {@code CONVERT(... USING utf8mb4)} does. Thread-safe. */
public interface TextDecoder {
    /** Appends the text as valid UTF-8, whatever the bytes are. */
    void write(byte[] bytes, int offset, int length, ByteSink sink);

    /** The text as a string. */
    default String decode(byte[] bytes, int offset, int length) {
        ByteSink sink = new ByteSink();
        write(bytes, offset, length, sink);
        return sink.toString();
    }
}
