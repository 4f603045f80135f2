package io.duckula.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A reader of a format that keeps part of what it tells in the record's key. */
interface KeyedReader extends EventReader {
    @Override
    List<Event> read(byte @Nullable [] key, byte @Nullable [] value);

    @Override
    default List<Event> read(byte[] value) {
        return read(null, value);
    }
}
