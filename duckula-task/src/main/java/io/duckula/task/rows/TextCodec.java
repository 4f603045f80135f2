package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import io.duckula.task.value.TextDecoder;
import io.duckula.task.value.TextLiterals;
import org.jspecify.annotations.Nullable;

/** CHAR, VARCHAR and TEXT. The server has already taken the padding off a CHAR, as it does for a query. */
record TextCodec(String charset, TextDecoder decoder) implements Codec {
    @Override
    public void writeText(byte[] bytes, int offset, int length, ByteSink sink) {
        decoder.write(bytes, offset, length, sink);
    }

    @Override
    public @Nullable String exactLiteral(byte[] bytes, int offset, int length) {
        return TextLiterals.exact(charset, bytes, offset, length);
    }
}
