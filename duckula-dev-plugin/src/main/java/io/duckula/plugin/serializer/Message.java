package io.duckula.plugin.serializer;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Serialized bytes on their way to or from a target. The arrays are shared, not copied: never modify them. */
public interface Message {
    /** A message that leaves the key to the receiver. */
    static Message of(byte[] value) {
        return new PlainMessage(null, value, Map.of());
    }

    /** A message in full. */
    static Message of(byte @Nullable [] key, byte @Nullable [] value, Map<String, byte[]> headers) {
        return new PlainMessage(key, value, Map.copyOf(headers));
    }

    /** The key that the format prescribes, or null for the receiver's own. */
    byte @Nullable [] key();

    /** The body, or null for a tombstone. */
    byte @Nullable [] value();

    /** The headers that the format prescribes; receivers that have no headers drop them. */
    Map<String, byte[]> headers();
}
