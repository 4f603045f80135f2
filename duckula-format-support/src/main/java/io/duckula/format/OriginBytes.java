package io.duckula.format;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Origin;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Encodes the part of a message that depends only on the origin, once for the changes that share it. Not thread-safe. */
public final class OriginBytes {
    private final BiConsumer<Origin, ByteSink> encoder;
    private final ByteSink encoded = new ByteSink();
    private @Nullable Origin encodedOrigin;

    public OriginBytes(BiConsumer<Origin, ByteSink> encoder) {
        this.encoder = encoder;
    }

    @SuppressWarnings("ReferenceEquality") // An equal origin is merely encoded again; comparing it would cost as much.
    public void write(Origin origin, ByteSink sink) {
        if (origin != encodedOrigin) {
            encoded.clear();
            encoder.accept(origin, encoded);
            encodedOrigin = origin;
        }
        sink.write(encoded.array(), 0, encoded.size());
    }
}
