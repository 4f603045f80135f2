package io.duckula.jdbc;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;

/** Reads JSON documents with their exact numbers. */
final class JsonText {
    private static final int SAFE_DIGITS = 15;

    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private JsonText() {}

    /** A missing node if the text is no JSON. */
    static JsonNode parse(String text) {
        try {
            return MAPPER.readTree(text);
        } catch (JsonProcessingException noJson) {
            return MissingNode.getInstance();
        }
    }

    /** Whether two texts are the same document, whatever their spacing, the order of their members and the form of their numbers. */
    static boolean isSame(String one, String other) {
        JsonNode tree = parse(one);
        return !tree.isMissingNode()
                && tree.equals(
                        (left, right) -> left.isNumber() && right.isNumber()
                                ? left.decimalValue().compareTo(right.decimalValue())
                                : left.equals(right) ? 0 : 1,
                        parse(other));
    }

    /** Whether a document has a number that is neither a 64-bit integer nor the text of a double. */
    static boolean hasLongNumber(String text) {
        return mayHaveLongNumber(text) && hasLongNumber(parse(text));
    }

    private static boolean hasLongNumber(JsonNode node) {
        if (!node.isNumber()) {
            return node.valueStream().anyMatch(JsonText::hasLongNumber);
        }
        if (node.isIntegralNumber()
                && node.bigIntegerValue().bitLength()
                        <= Long.SIZE - (node.bigIntegerValue().signum() < 0 ? 1 : 0)) {
            return false;
        }
        return !Conversion.isTextOfADouble(node.decimalValue());
    }

    /** Whether digits go on for long, or have an exponent. It spares most documents the parsing. */
    private static boolean mayHaveLongNumber(String text) {
        int digits = 0;
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (digits > 0 && (next == 'e' || next == 'E')) {
                return true;
            }
            digits = (next >= '0' && next <= '9') || next == '.' ? digits + 1 : 0;
            if (digits > SAFE_DIGITS) {
                return true;
            }
        }
        return false;
    }
}
