package io.duckula.task.rows;

import io.duckula.common.mysql.value.TextDecoder;
import io.duckula.plugin.ByteSink;

/** CHAR, VARCHAR and TEXT. The server has already taken the padding off a CHAR, as it does for a query. */
record TextCodec(TextDecoder decoder) implements Codec {
    @Override
    public void writeText(byte[] bytes, int offset, int length, ByteSink sink) {
        decoder.write(bytes, offset, length, sink);
    }
}
