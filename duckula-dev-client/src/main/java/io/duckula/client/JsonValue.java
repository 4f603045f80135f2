package io.duckula.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A parsed JSON value, for formats in which one member tells how to read another. Numbers keep their spelling. A missing
 * member reads as null, and asking for the wrong form throws {@link MalformedMessageException}.
 */
final class JsonValue {
    static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNestingDepth(256)
                    .build())
            .build();

    private final String name;
    private final byte[] source;
    private JsonToken token = JsonToken.VALUE_NULL;
    private String text = "";
    private Map<String, JsonValue> members = Map.of();
    private List<JsonValue> elements = List.of();
    private int start;
    private int end;

    private JsonValue(String name, byte[] source) {
        this.name = name;
        this.source = source;
    }

    /** No bytes at all, which is how some clients show a tombstone, read as null. */
    static JsonValue parse(byte[] bytes) {
        JsonValue root = new JsonValue("the message", bytes);
        try (JsonParser parser = FACTORY.createParser(bytes)) {
            if (parser.nextToken() != null) {
                root.read(parser);
            }
            if (parser.nextToken() != null) {
                throw new MalformedMessageException("Something follows the message's JSON object.");
            }
            return root;
        } catch (IOException e) {
            throw notJson(e);
        }
    }

    /** A record key's members; none if it is missing or, as a key chosen by the producer may be, no JSON object. */
    static JsonValue parseKey(byte @Nullable [] key) {
        try {
            return parse(key != null && key.length > 0 && key[0] == '{' ? key : new byte[0]);
        } catch (MalformedMessageException anotherKindOfKey) {
            return parse(new byte[0]);
        }
    }

    static MalformedMessageException notJson(IOException failure) {
        String reason =
                failure instanceof JsonProcessingException json ? json.getOriginalMessage() : failure.getMessage();
        return new MalformedMessageException("The message is not JSON: " + reason + ".", failure);
    }

    private void read(JsonParser parser) throws IOException {
        token = parser.currentToken();
        start = (int) parser.currentTokenLocation().getByteOffset();
        if (token == JsonToken.START_OBJECT) {
            members = new LinkedHashMap<>();
            for (String member = parser.nextFieldName(); member != null; member = parser.nextFieldName()) {
                parser.nextToken();
                members.put(member, child(member, parser));
            }
        } else if (token == JsonToken.START_ARRAY) {
            elements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(child(name, parser));
            }
        } else {
            text = parser.getText();
        }
        end = (int) parser.currentLocation().getByteOffset();
    }

    private JsonValue child(String childName, JsonParser parser) throws IOException {
        JsonValue child = new JsonValue(childName, source);
        child.read(parser);
        return child;
    }

    JsonToken token() {
        return token;
    }

    boolean isNull() {
        return token == JsonToken.VALUE_NULL;
    }

    boolean isTrue() {
        return token == JsonToken.VALUE_TRUE;
    }

    boolean has(String member) {
        return members.containsKey(member);
    }

    JsonValue get(String member) {
        JsonValue value = members().get(member);
        return value != null ? value : new JsonValue(member, source);
    }

    /** None for null. */
    Map<String, JsonValue> members() {
        expect(isNull() || token == JsonToken.START_OBJECT, "an object");
        return members;
    }

    /** None for null. */
    List<JsonValue> elements() {
        expect(isNull() || token == JsonToken.START_ARRAY, "an array");
        return elements;
    }

    List<String> strings() {
        return elements().stream().map(JsonValue::string).toList();
    }

    String string() {
        expect(token == JsonToken.VALUE_STRING, "a string");
        return text;
    }

    String stringOrEmpty() {
        return isNull() ? "" : string();
    }

    /** A whole number, with or without quotes. */
    long number() {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw misfit("a whole number");
        }
    }

    /** The JSON text, as the message spells it. */
    String json() {
        return token.isNumeric() ? text : new String(source, start, end - start, UTF_8);
    }

    /** What this is as a column's text when nothing tells its type. MySQL's booleans are numbers. */
    String columnText() {
        return switch (token) {
            case START_OBJECT, START_ARRAY -> json();
            case VALUE_TRUE -> "1";
            case VALUE_FALSE -> "0";
            default -> text;
        };
    }

    void expect(boolean holds, String form) {
        if (!holds) {
            throw misfit(form);
        }
    }

    MalformedMessageException misfit(String form) {
        return new MalformedMessageException("In this format, " + name + " must be " + form + ".");
    }
}
