package io.duckula.elasticsearch;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.plugin.ByteSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;

/** Writes text that is JSON. */
final class JsonValues {
    private JsonValues() {}

    /** Text that is no JSON becomes a string. */
    static boolean whole(String text, ByteSink sink) {
        int start = sink.size();
        sink.writeUtf8(text);
        if (!text.isEmpty() && !SearchJson.keepAsValue(start, sink)) {
            sink.setSize(start);
            SearchJson.writeString(text, sink);
        }
        return !text.isEmpty();
    }

    /** For a field of objects. */
    static TextWriter objects(FieldFit fit) {
        if (!fit.mapping().path("enabled").asBoolean(true)) {
            return JsonValues::whole;
        }
        return (text, sink) -> {
            JsonNode value = SearchJson.parse(text);
            if (!text.isEmpty() && !isObjects(value)) {
                return fit.lose(
                        "is neither an object nor a list of objects, so it needs a type such as keyword or long");
            }
            checkMembers(fit, value, fit.mapping());
            return whole(text, sink);
        };
    }

    private static boolean isObjects(JsonNode value) {
        return value.isArray()
                ? value.valueStream().allMatch(JsonValues::isObjects)
                : value.isObject() || value.isNull();
    }

    /** The server would cut a member's fraction, or pass over its text, without a word. */
    private static void checkMembers(FieldFit fit, JsonNode value, JsonNode mapping) {
        if (value.isArray()) {
            value.forEach(item -> checkMembers(fit, item, mapping));
        } else if (value.isObject()) {
            value.forEachEntry((name, member) ->
                    checkMembers(fit, member, mapping.path("properties").path(name)));
        } else if (FieldKind.of(mapping) == FieldKind.WHOLE) {
            BigDecimal number = NumberWriter.parse(value.asText());
            if (number != null && number.stripTrailingZeros().scale() > 0) {
                fit.lose("has a fraction in a subfield that takes whole numbers");
            }
        } else if (value.asText().length() > Mappings.longestSearched(mapping)) {
            fit.lose("has a value that is longer than its subfield's ignore_above");
        }
    }

    /** For a field of single values: each item of a list is one, and a string is its content. An object stays one text. */
    static TextWriter items(TextWriter values) {
        return (text, sink) -> {
            JsonNode tree = SearchJson.parse(text);
            if (tree.isMissingNode() || tree.isObject()) {
                return values.write(text, sink);
            }
            try (JsonParser parser = SearchJson.MAPPER.createParser(text)) {
                parser.nextToken();
                return item(parser, values, sink);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    /** The parser has a number's own digits, which a tree would normalise. */
    private static boolean item(JsonParser parser, TextWriter values, ByteSink sink) throws IOException {
        switch (parser.currentToken()) {
            case START_ARRAY -> {
                sink.writeByte('[');
                for (int count = 0; parser.nextToken() != JsonToken.END_ARRAY; count++) {
                    sink.writeUtf8(count == 0 ? "" : ",");
                    if (!item(parser, values, sink)) {
                        sink.writeUtf8("null");
                    }
                }
                sink.writeByte(']');
            }
            case VALUE_NULL -> sink.writeUtf8("null");
            case START_OBJECT -> {
                return values.write(parser.readValueAsTree().toString(), sink);
            }
            default -> {
                return values.write(parser.getText(), sink);
            }
        }
        return true;
    }
}
