package io.duckula.task.rows;

import io.duckula.plugin.ByteSink;
import io.duckula.task.value.Digits;

/** BIT, as an unsigned number. */
record BitCodec(int size) implements Codec {
    @Override
    public void writeText(byte[] bytes, int offset, int length, ByteSink sink) {
        Digits.writeUnsigned(longValue(bytes, offset, length), sink);
    }

    @Override
    public long longValue(byte[] bytes, int offset, int length) {
        return Bytes.bigEndian(bytes, offset, size);
    }
}
