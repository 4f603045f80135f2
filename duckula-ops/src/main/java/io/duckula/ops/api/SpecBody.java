package io.duckula.ops.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.common.secret.Secret;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.YamlTree;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One spec that a request sends, in JSON or YAML, made ready to be applied. */
final class SpecBody {
    private static final int DEEPEST = 16;

    private final ObjectNode members;

    SpecBody(String text) {
        this.members = isJson(text) ? ApiJson.object(text) : ApiJson.MAPPER.valueToTree(YamlTree.read("body", text));
    }

    /** YAML's braces start the same way, but its names need no quotes. */
    private static boolean isJson(String text) {
        return Pattern.compile("\\s*\\{\\s*\"").matcher(text).lookingAt();
    }

    /** The id that it gives itself. */
    String id() {
        String name = nameOf(members, "id");
        if (name == null
                || !members.get(name).isValueNode()
                || members.get(name).isNull()) {
            throw new InvalidInputException("The field id is missing.", "Add it.");
        }
        return UserInput.trim(members.get(name).asText());
    }

    /**
     * The YAML to apply. A secret that it leaves out is taken from the stored spec; one that it sets to null is not.
     *
     * @throws InvalidInputException if it names another kind or id
     */
    String toYaml(SpecKey key, @Nullable SpecDocument stored) {
        ObjectNode spec = members.deepCopy();
        imply(spec, "kind", key.kind().label(), UserInput::fold);
        imply(spec, "id", key.id(), UserInput::trim);
        if (stored != null) {
            Set<String> given = new HashSet<>();
            listPaths("", spec, given);
            keepSecrets("", ApiJson.MAPPER.valueToTree(stored.members()), spec, given);
        }
        return YamlTree.write(plain(spec, 0));
    }

    private static void imply(ObjectNode spec, String member, String value, UnaryOperator<String> normalise) {
        String name = nameOf(spec, member);
        if (name != null && !normalise.apply(spec.remove(name).asText()).equals(value)) {
            throw new InvalidInputException(
                    "The " + member + " in the body is not '" + value + "', which the path names.",
                    "Leave it out, or use the other path.");
        }
        spec.put(member, value);
    }

    /** A mapping that is left out as a whole is removed, and its secrets with it. */
    private static void keepSecrets(String prefix, JsonNode stored, ObjectNode sent, Set<String> given) {
        for (Map.Entry<String, JsonNode> member : stored.properties()) {
            String path = prefix + member.getKey();
            String name = nameOf(sent, member.getKey());
            if (name != null && sent.get(name) instanceof ObjectNode nested) {
                keepSecrets(path + ".", member.getValue(), nested, given);
            } else if (!given.contains(UserInput.fold(path))
                    && isSecret(path, member.getValue().asText())) {
                sent.set(member.getKey(), member.getValue());
            }
        }
    }

    private static boolean isSecret(String path, String value) {
        return Secrets.isReference(value)
                && (Secret.isSecretName(path) || !Secrets.keyIds(value).isEmpty());
    }

    /** A middleware's settings can be nested or have dots in their names, to the same effect. */
    private static void listPaths(String prefix, JsonNode node, Set<String> paths) {
        for (Map.Entry<String, JsonNode> member : node.properties()) {
            paths.add(UserInput.fold(prefix + member.getKey()));
            listPaths(prefix + member.getKey() + ".", member.getValue(), paths);
        }
    }

    private static @Nullable String nameOf(JsonNode object, String member) {
        return object.propertyStream()
                .map(Map.Entry::getKey)
                .filter(name -> UserInput.fold(name).equals(UserInput.fold(member)))
                .findFirst()
                .orElse(null);
    }

    private static Map<String, Object> plain(JsonNode object, int depth) {
        object.forEachEntry((name, value) -> {
            // Such a number does not keep its spelling: 1e3 would come out as 1E+3.
            if (value.isFloatingPointNumber() && Secret.isSecretName(name)) {
                throw new InvalidInputException(
                        "The field " + UserInput.quote(name) + " is a number.", "Put it in quotes.");
            }
        });
        Map<String, Object> map = new LinkedHashMap<>();
        object.propertyStream()
                .filter(member -> !member.getValue().isNull())
                .forEach(member -> map.put(member.getKey(), value(member.getValue(), depth + 1)));
        return map;
    }

    private static Object value(JsonNode node, int depth) {
        if (depth > DEEPEST) {
            throw new InvalidInputException(
                    "The body is nested more than " + DEEPEST + " deep.", "No spec is; check it.");
        }
        if (node.isArray()) {
            return node.valueStream().map(item -> value(item, depth + 1)).toList();
        }
        return node.isObject() ? plain(node, depth) : node.isNull() ? "" : node.asText();
    }
}
