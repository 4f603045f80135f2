package io.duckula.serializer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.Options;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a format that is given as its name and options, such as {@code canal enums=numbers}. */
final class Formats {
    private static final Clock CLOCK = Clock.fixed(Instant.ofEpochMilli(5), ZoneOffset.UTC);

    private Formats() {}

    static Serializer serializer(String format) {
        String[] words = format.split(" ");
        Options options = Options.of(Arrays.stream(words)
                .skip(1)
                .collect(Collectors.toMap(word -> word.split("=")[0], word -> word.split("=")[1])));
        return switch (words[0]) {
            case "debezium" -> new DebeziumSerializer(options, "job", CLOCK);
            case "canal" -> new CanalSerializer(options, CLOCK);
            case "maxwell" -> new MaxwellSerializer(options);
            case "plain-json" -> new PlainJsonSerializer();
            default -> new JsonSerializer();
        };
    }

    static List<Message> write(String format, Change... changes) {
        Serializer serializer = serializer(format);
        List<Message> messages = new ArrayList<>();
        Stream.of(changes).forEach(change -> serializer.write(change, messages::add));
        return messages;
    }

    /** A message without a key gets the one that Kafka's receiver would give it. */
    static List<Change> read(String format, Message message) {
        byte[] key = message.key() == null ? "a|b|shop|all".getBytes(UTF_8) : message.key();
        List<Change> changes = new ArrayList<>();
        serializer(format).read(Message.of(key, message.value(), Map.of()), changes::add);
        return changes;
    }

    /** The text of each present column; null if there is no row. */
    static Map<String, String> values(Row row) {
        if (row == null) {
            return null;
        }
        Map<String, String> values = new HashMap<>();
        for (int column = 0; column < row.table().columns().size(); column++) {
            if (row.isPresent(column)) {
                values.put(row.table().columns().get(column).name(), row.textOrNull(column));
            }
        }
        return values;
    }
}
