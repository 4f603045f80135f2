package io.duckula.ops.api;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The API's JSON. Jackson's messages quote what they read, which may be a password, so they are not passed on. */
final class ApiJson {
    static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new SimpleModule()
                    .addSerializer(Instant.class, ToStringSerializer.instance)
                    .addSerializer(SpecKey.class, ToStringSerializer.instance))
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private ApiJson() {}

    /**
     * The object in a text; an empty one if the text is blank.
     *
     * @throws InvalidInputException if it holds anything else
     */
    static ObjectNode object(String text) {
        String cure = "Send one object, such as {\"name\": \"value\"}, with each field once.";
        try {
            if ((text.isBlank() ? MAPPER.createObjectNode() : MAPPER.readTree(text)) instanceof ObjectNode object) {
                return object;
            }
            throw new InvalidInputException("The body is not a JSON object.", cure);
        } catch (JsonProcessingException e) {
            JsonLocation place = e.getLocation();
            throw new InvalidInputException(
                    "The body is not valid JSON"
                            + (place == null ? "" : " at line " + place.getLineNr() + ", column " + place.getColumnNr())
                            + ".",
                    cure);
        }
    }

    /**
     * A record, of which only the nullable components may be left out.
     *
     * @throws InvalidInputException if a member is unknown, missing or of another type
     */
    static <T extends Record> T read(String text, Class<T> type) {
        ObjectNode object = MAPPER.createObjectNode();
        List<String> known = Stream.of(type.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
        for (Map.Entry<String, JsonNode> member : object(text).properties()) {
            String name = known.stream()
                    .filter(each -> UserInput.fold(each).equals(UserInput.fold(member.getKey())))
                    .findFirst()
                    .orElseThrow(() -> new InvalidInputException(
                            "The field " + UserInput.quote(member.getKey()) + " is unknown.",
                            UserInput.suggest(member.getKey(), known)));
            if (object.replace(name, member.getValue()) != null) {
                throw new InvalidInputException("The field " + name + " is given twice.", "Remove one of them.");
            }
        }
        for (RecordComponent component : type.getRecordComponents()) {
            JsonNode value = object.path(component.getName());
            if (!isNullable(component) && !object.hasNonNull(component.getName())) {
                throw new InvalidInputException("The field " + component.getName() + " is missing.", "Add it.");
            }
            if (value.isArray() && value.valueStream().anyMatch(JsonNode::isNull)) {
                throw new InvalidInputException("The field " + component.getName() + " has a null item.", "Remove it.");
            }
        }
        try {
            return MAPPER.treeToValue(object, type);
        } catch (JsonProcessingException e) {
            String member = e instanceof JsonMappingException mapping
                            && !mapping.getPath().isEmpty()
                    ? "The field " + mapping.getPath().get(0).getFieldName()
                    : "A field";
            throw new InvalidInputException(member + " has the wrong type.", "See " + ApiRoute.V1 + "/openapi.json.");
        }
    }

    static boolean isNullable(RecordComponent component) {
        return component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }
}
