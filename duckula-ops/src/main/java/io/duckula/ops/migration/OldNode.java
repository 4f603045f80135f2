package io.duckula.ops.migration;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.common.text.PropertiesFile;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The JSON object in one of the original's nodes. */
final class OldNode {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String path;
    private final JsonNode members;

    private OldNode(String path, JsonNode members) {
        this.path = path;
        this.members = members;
    }

    static OldNode parse(String path, String text) {
        JsonNode members = json(path, text);
        if (!members.isObject()) {
            throw damaged(path);
        }
        return new OldNode(path, members);
    }

    /** The parser's own message is dropped, because it quotes the text, and nodes hold passwords. */
    static JsonNode json(String path, String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw damaged(path);
        }
    }

    private static InvalidInputException damaged(String path) {
        return new InvalidInputException(
                "The node " + path + " does not hold the original's JSON.", "Save it again in the old console.");
    }

    /** A member as trimmed text, or null if it is absent or blank. */
    @Nullable
    String text(String name) {
        String text = UserInput.trim(members.path(name).asText(""));
        return text.isEmpty() ? null : text;
    }

    String text(String name, String fallback) {
        return Objects.requireNonNullElse(text(name), fallback);
    }

    String required(String name) {
        String text = text(name);
        if (text == null) {
            throw new InvalidInputException("The node " + path + " has no " + name + ".", "Set it in the old console.");
        }
        return text;
    }

    /** A member that names something, or null if it is absent or the original's word for nothing. */
    @Nullable
    String choice(String name) {
        String text = text(name, "no");
        return text.equals("no") || text.equals("null") ? null : text;
    }

    /** A member with its blanks, as a password needs; null if it is absent or empty. */
    @Nullable
    String exact(String name) {
        String text = members.path(name).asText("");
        return text.isEmpty() ? null : text;
    }

    boolean isYes(String name) {
        return text(name, "").matches("yes|true");
    }

    List<String> list(String name) {
        return members.path(name).valueStream().map(JsonNode::asText).toList();
    }

    Map<String, String> map(String name) {
        Map<String, String> map = new TreeMap<>();
        members.path(name).forEachEntry((key, value) -> {
            String text = PropertiesFile.setting(value.asText());
            if (text != null) {
                map.put(key, text);
            }
        });
        return map;
    }
}
