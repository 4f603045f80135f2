package io.duckula.common.letter;

import io.duckula.plugin.serializer.Message;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A message as it is stored, with all its bytes in Base64. */
public record ParkedMessage(@Nullable String key, @Nullable String value, Map<String, String> headers) {
    static ParkedMessage of(Message message) {
        Map<String, String> headers = new TreeMap<>();
        message.headers()
                .forEach((name, value) -> headers.put(name, Base64.getEncoder().encodeToString(value)));
        return new ParkedMessage(encode(message.key()), encode(message.value()), headers);
    }

    public Message restore() {
        Map<String, byte[]> restored = new HashMap<>();
        headers.forEach((name, text) -> restored.put(name, Base64.getDecoder().decode(text)));
        return Message.of(decode(key), decode(value), restored);
    }

    private static @Nullable String encode(byte @Nullable [] bytes) {
        return bytes == null ? null : Base64.getEncoder().encodeToString(bytes);
    }

    private static byte @Nullable [] decode(@Nullable String text) {
        return text == null ? null : Base64.getDecoder().decode(text);
    }
}
