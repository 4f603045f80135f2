package io.duckula.task.snapshot;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.duckula.task.value.TextLiterals;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the DECIMALs of a JSON value that was selected as text. A server that parses the text again makes a double of each, which loses digits and trailing zeros.
 * A decimal that prints as a double would cannot be told from one.
 */
final class JsonDecimals {
    private static final Pattern SUSPECT = Pattern.compile("\\.\\d+0(?!\\d)|[\\d.]{17}");
    private static final int LONGEST_SAFE_NUMBER = 16;
    private static final JsonFactory JSON = new JsonFactory();

    private JsonDecimals() {}

    /** An expression for the value, or null if its text will do. */
    static @Nullable String exactLiteral(String text) {
        if (!hasLongOrFractionalNumber(text) || !SUSPECT.matcher(text).find()) {
            return null;
        }
        StringBuilder replacements = new StringBuilder();
        try (JsonParser parser = JSON.createParser(text)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isNumeric() && isDecimal(parser.getText())) {
                    replacements
                            .append(", ")
                            .append(TextLiterals.of(pathOf(parser.getParsingContext())))
                            .append(", ")
                            .append(parser.getText());
                }
            }
        } catch (IOException beyondTheParsersLimits) {
            return null;
        }
        return replacements.isEmpty() ? null : "JSON_REPLACE(" + TextLiterals.of(text) + replacements + ")";
    }

    private static boolean isDecimal(String number) {
        if (number.contains("e")) {
            return false;
        }
        BigDecimal value = new BigDecimal(number);
        if (value.scale() == 0) {
            return value.toBigInteger().bitLength() > (value.signum() < 0 ? Long.SIZE - 1 : Long.SIZE);
        }
        BigDecimal asDouble =
                new BigDecimal(value.doubleValue()).round(new MathContext(Math.min(value.precision(), 17)));
        return (value.scale() > 1 && number.endsWith("0")) || asDouble.compareTo(value) != 0;
    }

    private static String pathOf(JsonStreamContext place) {
        if (place.inRoot()) {
            return "$";
        }
        return pathOf(place.getParent())
                + (place.inArray()
                        ? "[" + place.getCurrentIndex() + "]"
                        : ".\"" + new String(JsonStringEncoder.getInstance().quoteAsString(place.getCurrentName()))
                                + "\"");
    }

    /** A quick test that most documents fail, since the pattern takes longer than all else that is done with a row. */
    private static boolean hasLongOrFractionalNumber(String text) {
        int digits = 0;
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (digits > 0 && (next == '.' || digits == LONGEST_SAFE_NUMBER)) {
                return true;
            }
            digits = next >= '0' && next <= '9' ? digits + 1 : 0;
        }
        return false;
    }
}
