package io.duckula.bench.check;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;

/** Reads objects with the members {@code before} and {@code after}, as duckula and Debezium both write them. */
final class JsonMessages {
    private static final JsonFactory JSON = new JsonFactory();

    private JsonMessages() {}

    static void read(InputStream lines, Replay replay) throws IOException {
        try (JsonParser parser = JSON.createParser(lines)) {
            read(parser, replay);
        }
    }

    private static void read(JsonParser parser, Replay replay) throws IOException {
        while (parser.nextToken() != null) {
            Image before = new Image();
            Image after = new Image();
            for (String member = parser.nextFieldName(); member != null; member = parser.nextFieldName()) {
                boolean isObject = parser.nextToken() == JsonToken.START_OBJECT;
                if (isObject && member.equals("before")) {
                    readImage(parser, before);
                } else if (isObject && member.equals("after")) {
                    readImage(parser, after);
                } else {
                    parser.skipChildren();
                }
            }
            replay.apply(before, after);
        }
    }

    private static void readImage(JsonParser parser, Image image) throws IOException {
        for (String column = parser.nextFieldName(); column != null; column = parser.nextFieldName()) {
            if (parser.nextToken() != JsonToken.VALUE_NULL) {
                image.put(column, parser.getText());
            }
        }
    }
}
