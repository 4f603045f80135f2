package io.duckula.client;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the format {@code json}. Members may come in any order, and unknown ones are skipped. */
final class JsonReader implements EventReader {
    @Override
    public List<Event> read(byte[] value) {
        try (JsonParser parser = JsonValue.FACTORY.createParser(value)) {
            parser.nextToken();
            Members members = new Members(parser);
            if (parser.nextToken() != null) {
                throw new MalformedMessageException("Something follows the message's JSON object.");
            }
            return List.of(members.toEvent());
        } catch (IOException e) {
            throw JsonValue.notJson(e);
        }
    }

    private static void expect(boolean holds, String what, String form) {
        if (!holds) {
            throw new MalformedMessageException("In the format json, " + what + " must be " + form + ".");
        }
    }

    /** The members of one object. */
    private static final class Members {
        private final Map<String, String> strings = new HashMap<>();
        private final JsonColumns columns = new JsonColumns();
        private final List<String> key = new ArrayList<>();
        private @Nullable Map<String, @Nullable String> before;
        private @Nullable Map<String, @Nullable String> after;
        private @Nullable Members to;
        private boolean needsLookup;

        /** Reads the object at whose start the parser stands. */
        Members(JsonParser parser) throws IOException {
            expect(parser.isExpectedStartObjectToken(), "a message and its to", "an object");
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                if (parser.nextToken() != JsonToken.VALUE_NULL) {
                    readMember(name, parser);
                }
            }
        }

        private void readMember(String name, JsonParser parser) throws IOException {
            switch (name) {
                case "op", "db", "table", "kind", "sql", "time", "position", "gtid" ->
                    strings.put(name, readString(name, parser));
                case "key" -> readKey(parser);
                case "before" -> before = readImage(parser);
                case "after" -> after = readImage(parser);
                case "to" -> to = new Members(parser);
                case "needsLookup" -> needsLookup = parser.getBooleanValue();
                default -> parser.skipChildren();
            }
        }

        private static String readString(String what, JsonParser parser) throws IOException {
            expect(parser.hasToken(JsonToken.VALUE_STRING), what, "a string");
            return parser.getText();
        }

        private void readKey(JsonParser parser) throws IOException {
            expect(parser.isExpectedStartArrayToken(), "key", "an array");
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                key.add(readString("a key column", parser));
            }
        }

        private Map<String, @Nullable String> readImage(JsonParser parser) throws IOException {
            expect(parser.isExpectedStartObjectToken(), "an image", "an object or null");
            Map<String, @Nullable String> values = new LinkedHashMap<>();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                JsonToken token = parser.nextToken();
                if (token == JsonToken.VALUE_NULL) {
                    values.put(name, null);
                    columns.note(name);
                } else {
                    String text = token.isNumeric() || token.isBoolean()
                            ? parser.getText()
                            : readString("the column " + name, parser);
                    columns.note(name, token, text);
                    values.put(name, text);
                }
            }
            return values;
        }

        Event toEvent() {
            Event.Operation operation = constant("op", Event.Operation.class);
            boolean fits = switch (operation) {
                case INSERT, READ -> before == null && after != null;
                case UPDATE -> after != null;
                case DELETE -> before != null && after == null;
                case DDL -> before == null && after == null;
            };
            expect(fits, "before and after", "the images that op calls for");
            EventTable table = table();
            Ddl ddl = operation == Event.Operation.DDL
                    ? new PlainDdl(constant("kind", Ddl.Kind.class), required("sql"), to == null ? null : to.table())
                    : null;
            return new PlainEvent(
                    operation,
                    table,
                    before == null ? null : new EventRow(table, before),
                    after == null ? null : new EventRow(table, after),
                    ddl,
                    time(),
                    strings.getOrDefault("position", ""),
                    strings.getOrDefault("gtid", ""),
                    needsLookup);
        }

        private EventTable table() {
            return columns.table(required("db"), required("table"), key, ZoneOffset.UTC);
        }

        private Instant time() {
            try {
                return Instant.ofEpochMilli(Instant.parse(required("time")).toEpochMilli());
            } catch (DateTimeException | ArithmeticException e) {
                throw new MalformedMessageException("In the format json, time must be an ISO-8601 instant.", e);
            }
        }

        private <E extends Enum<E>> E constant(String name, Class<E> type) {
            try {
                return Enum.valueOf(type, required(name).toUpperCase(Locale.ROOT));
            } catch (IllegalArgumentException e) {
                throw new MalformedMessageException(
                        "The format json has no " + name + " \"" + required(name) + "\".", e);
            }
        }

        private String required(String name) {
            String value = strings.get(name);
            if (value == null) {
                throw new MalformedMessageException("The message lacks the field " + name + " of the format json.");
            }
            return value;
        }
    }
}
