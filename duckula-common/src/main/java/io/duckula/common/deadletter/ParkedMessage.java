package io.duckula.common.deadletter;

import io.duckula.common.secret.Secret;
import io.duckula.common.secret.Secrets;
import io.duckula.plugin.serializer.Message;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A message as it is stored, with all its bytes in Base64. The value may also be encrypted. */
public record ParkedMessage(@Nullable String key, @Nullable String value, Map<String, String> headers) {
    static ParkedMessage of(Message message) {
        Map<String, String> headers = new TreeMap<>();
        message.headers()
                .forEach((name, value) -> headers.put(name, Base64.getEncoder().encodeToString(value)));
        return new ParkedMessage(encode(message.key()), encode(message.value()), headers);
    }

    /** This message with its value encrypted. */
    public ParkedMessage sealed(Secrets secrets) {
        return value == null || Secrets.isReference(value)
                ? this
                : new ParkedMessage(key, secret(value, secrets).sealed(), headers);
    }

    private static Secret secret(String text, Secrets secrets) {
        return new Secret("secret record", text, "a dead letter", secrets);
    }

    public Message restore(Secrets secrets) {
        Map<String, byte[]> restored = new HashMap<>();
        headers.forEach((name, text) -> restored.put(name, Base64.getDecoder().decode(text)));
        return Message.of(
                decode(key),
                decode(value == null ? null : secret(value, secrets).resolve()),
                restored);
    }

    private static @Nullable String encode(byte @Nullable [] bytes) {
        return bytes == null ? null : Base64.getEncoder().encodeToString(bytes);
    }

    private static byte @Nullable [] decode(@Nullable String text) {
        return text == null ? null : Base64.getDecoder().decode(text);
    }
}
