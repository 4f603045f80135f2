package io.duckula.bench.adapter;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Where an {@link Outlet} puts messages. */
interface Destination {
    void write(byte @Nullable [] key, byte[] value) throws IOException;

    /** Returns once all that was written has been delivered. */
    void flush() throws IOException;
}
