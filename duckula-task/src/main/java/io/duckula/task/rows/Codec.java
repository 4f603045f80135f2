package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Row;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of one column. A value is given as its bytes without any length prefix; their bounds are checked,
 * their content is not. Immutable. The defaults go through the text, as {@link Row}'s do.
 */
interface Codec {
    /** The bytes of every value. Only asked of a type without a length prefix. */
    default int size() {
        throw new IllegalStateException("Values of this type carry their own length");
    }

    /** Appends the text, or throws {@link MalformedEventException} if no server stores such a value. */
    void writeText(byte[] bytes, int offset, int length, ByteSink sink);

    default String text(byte[] bytes, int offset, int length) {
        ByteSink sink = new ByteSink();
        writeText(bytes, offset, length, sink);
        return sink.toString();
    }

    default byte[] bytes(byte[] bytes, int offset, int length) {
        ByteSink sink = new ByteSink();
        writeText(bytes, offset, length, sink);
        return sink.toByteArray();
    }

    default long longValue(byte[] bytes, int offset, int length) {
        String text = text(bytes, offset, length);
        return text.startsWith("-") ? Long.parseLong(text) : Long.parseUnsignedLong(text);
    }

    default double doubleValue(byte[] bytes, int offset, int length) {
        return Double.parseDouble(text(bytes, offset, length));
    }

    default @Nullable Instant instant(byte[] bytes, int offset, int length) {
        return null;
    }

    default @Nullable String exactLiteral(byte[] bytes, int offset, int length) {
        return null;
    }

    /** Whether different bytes always mean different values. */
    default boolean isCanonical() {
        return true;
    }
}
