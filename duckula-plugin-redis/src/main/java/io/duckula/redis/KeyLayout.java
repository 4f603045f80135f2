package io.duckula.redis;

import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Rule;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a rule asks for.
 *
 * @param name the template of a row's key, or the name of the channel or stream
 */
record KeyLayout(Type type, String name) {
    static final String SPLIT_VALUE = "%s";

    enum Type {
        /** A string if the job has a serializer, otherwise a hash. */
        HASH_OR_STRING,
        HASH,
        STRING,
        CHANNEL,
        STREAM;

        boolean isKeyed() {
            return this != CHANNEL && this != STREAM;
        }
    }

    /** Throws {@link FatalException} if the rule's items cannot be used. */
    static KeyLayout of(Rule rule) {
        for (String item : List.of("redisurl", "appid")) {
            if (!List.of("", "null").contains(rule.items().getOrDefault(item, ""))) {
                throw new FatalException(
                        Code.INVALID_INPUT,
                        "The rule item " + item + " is not supported, because the middleware names the server.",
                        "Remove it, and give each Redis a middleware and a job of its own.");
            }
        }
        Type type = type(rule.item("type"));
        if (!type.isKeyed()) {
            return new KeyLayout(type, rule.items().getOrDefault("topic", "{db}:{table}"));
        }
        if (rule.item("topic") != null && rule.item("type") == null) {
            throw new FatalException(
                    Code.INVALID_INPUT,
                    "A rule for Redis names a topic, but not what that is.",
                    "Add 'type':'stream' or 'type':'channel'.");
        }
        String template = rule.items().getOrDefault("key", "{db}:{table}:" + SPLIT_VALUE);
        if (template.split(SPLIT_VALUE, -1).length != 2) {
            throw new FatalException(
                    Code.INVALID_INPUT,
                    "The Redis key template '" + template + "' does not hold " + SPLIT_VALUE + " exactly once.",
                    "Put it where the row's key belongs, as in 'key':'user:" + SPLIT_VALUE + "'.");
        }
        return new KeyLayout(type, template);
    }

    private static Type type(@Nullable String name) {
        if (name == null) {
            return Type.HASH_OR_STRING;
        }
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "hash" -> Type.HASH;
            case "string" -> Type.STRING;
            case "channel" -> Type.CHANNEL;
            case "stream" -> Type.STREAM;
            default ->
                throw new FatalException(
                        Code.INVALID_INPUT,
                        "Redis has no layout of the type '" + name + "'.",
                        "Use hash, string, channel or stream.");
        };
    }
}
