package io.duckula.ops.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** JSON Schemas of what {@link ApiJson} makes of Java types. Each record gets a named one. */
final class Schemas {
    private final ObjectNode named = ApiJson.MAPPER.createObjectNode();
    private final Map<String, Class<?>> records = new HashMap<>();

    /** The schemas of the records that have come up so far. */
    ObjectNode named() {
        return named;
    }

    static ObjectNode listOf(ObjectNode item) {
        return typed("array").set("items", item);
    }

    ObjectNode of(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return generic.getRawType().equals(Map.class)
                    ? typed("object").set("additionalProperties", of(arguments[1]))
                    : listOf(of(arguments[0]));
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isEnum()) {
            return typed("string").set("enum", ApiJson.MAPPER.valueToTree(plain.getEnumConstants()));
        }
        return switch (plain.getSimpleName()) {
            case "String", "SpecKey" -> typed("string");
            case "Instant" -> typed("string").put("format", "date-time");
            case "InputStream" -> typed("string").put("format", "binary");
            case "boolean", "Boolean" -> typed("boolean");
            case "int", "Integer", "long", "Long" -> typed("integer").put("format", "int64");
            case "double", "Double" -> typed("number");
            case "ObjectNode" -> typed("object").put("additionalProperties", true);
            default -> reference(plain);
        };
    }

    private ObjectNode reference(Class<?> type) {
        String name = nameOf(type);
        Class<?> earlier = records.putIfAbsent(name, type);
        if (!type.isRecord() || (earlier != null && !earlier.equals(type))) {
            throw new IllegalStateException(type + " is no record, or shares its name with another");
        }
        if (earlier == null) {
            ObjectNode schema = named.putObject(name).put("type", "object");
            ObjectNode properties = schema.putObject("properties");
            ArrayNode required = schema.putArray("required");
            for (RecordComponent component : fields(type).toList()) {
                ObjectNode member = of(component.getGenericType());
                if (ApiJson.isNullable(component)) {
                    properties
                            .putObject(component.getName())
                            .putArray("anyOf")
                            .add(member)
                            .add(typed("null"));
                } else {
                    properties.set(component.getName(), member);
                    required.add(component.getName());
                }
            }
        }
        return ApiJson.MAPPER.createObjectNode().put("$ref", "#/components/schemas/" + name);
    }

    /** A record that adds fields to another keeps that one's name, which generated clients use for their class. */
    private static String nameOf(Class<?> type) {
        RecordComponent[] components = type.isRecord() ? type.getRecordComponents() : new RecordComponent[0];
        return Stream.of(components)
                .filter(Schemas::isUnwrapped)
                .findFirst()
                .map(inner -> inner.getType().getSimpleName())
                .orElse(type.getSimpleName());
    }

    private static Stream<RecordComponent> fields(Class<?> type) {
        return Stream.of(type.getRecordComponents())
                .flatMap(component -> isUnwrapped(component) ? fields(component.getType()) : Stream.of(component));
    }

    private static boolean isUnwrapped(RecordComponent component) {
        return component.getAccessor().isAnnotationPresent(JsonUnwrapped.class);
    }

    private static ObjectNode typed(String type) {
        return ApiJson.MAPPER.createObjectNode().put("type", type);
    }
}
