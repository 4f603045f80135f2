package io.duckula.released;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.client.EventReader;
import io.duckula.common.legacy.LegacyValues;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.Options;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import io.duckula.plugin.serializer.SerializerPlugin;
import io.duckula.testkit.TestContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Writers give the very bytes of the latest fixtures, and readers tell all that they told of any release's messages. */
class MessagesTest {
    private static final String LEGACY = "legacyValues";

    /** A fixture is named after its format, followed by the options that it was written with. */
    private static final List<String> VARIANTS = List.of(
            "debezium,schema=true,tombstones=true",
            "debezium,zeroDates=nullify",
            "canal,binary=iso-8859-1,enums=numbers,zeroDates=nullify",
            "maxwell,nested=false,zeroDates=nullify",
            "protobuf3," + LEGACY);

    private static final Map<String, EventReader> READERS = Map.of(
            "json", EventReader.json(),
            "debezium", EventReader.debezium(),
            "canal", EventReader.canal(),
            "maxwell", EventReader.maxwell(),
            "plain-json", EventReader.plainJson(),
            "protobuf3", EventReader.protobuf3(),
            "protobuf3-keys", EventReader.protobuf3KeysOnly(),
            "protobuf2", EventReader.protobuf2(),
            "duckula3", EventReader.duckula3(),
            "thrift", EventReader.thrift());

    /** By format, the time of sending, which is all that may differ. */
    private static final Map<String, String> CLOCKS = Map.of(
            "debezium", "(?<=\"op\":\"\\w\",)\"ts_ms\":\\d+,\"ts_us\":\\d+,\"ts_ns\":\\d+",
            "canal", "\"ts\":\\d+",
            "protobuf3-keys", "^\\d{10}(?=\\|)");

    private static List<Change> changes;

    @BeforeAll
    static void readTheLog(@TempDir Path folder) {
        changes = new ArrayList<>(SourceLog.changes("released`kinds|lines|old_lines`{'ddl':'true'}", folder));
        Change insert = changes.stream()
                .filter(change -> change.operation() == Operation.INSERT
                        && change.table().name().equals("lines"))
                .findFirst()
                .orElseThrow();
        Table table = insert.table();
        Row keyOnly = Row.of(table, new String[] {"7", "a,b", null}, BitSet.valueOf(new long[] {4}));
        changes.add(insert.with(Operation.READ, null, insert.after()));
        changes.add(insert.with(Operation.UPDATE, null, insert.after()).needingLookup());
        changes.add(insert.with(Operation.DELETE, keyOnly, null));
        Release.beingRecorded()
                .ifPresent(release -> variants().forEach(variant -> release.write(fixture(variant), record(variant))));
    }

    /** A new format is among these without a change here, and fails for want of a fixture. */
    static Stream<String> variants() {
        return Stream.concat(
                BuiltIn.all(SerializerPlugin.class).stream().map(SerializerPlugin::name), VARIANTS.stream());
    }

    @ParameterizedTest
    @MethodSource("variants")
    void theWriterGivesTheReleasedBytes(String variant) {
        JsonNode released = Release.latestHaving(fixture(variant)).json(fixture(variant));

        assertThat(withoutClock(variant, write(variant))).containsExactlyElementsOf(withoutClock(variant, released));
    }

    @Test
    void everyReleasedMessageIsReadAsItWas() {
        for (Release release : Release.having("messages")) {
            for (String file : release.files("messages")) {
                for (JsonNode message : release.json("messages/" + file)) {
                    ObjectNode read = read(file.replace(".json", ""), message);
                    assertThat(read.path("changes")).as(file).isEqualTo(message.path("changes"));
                    assertThat(read.path("events")).as(file).isEqualTo(message.path("events"));
                }
            }
        }
    }

    private static String fixture(String variant) {
        return "messages/" + variant + ".json";
    }

    private static String format(String variant) {
        return variant.split(",")[0];
    }

    private static Serializer serializer(String variant) {
        Map<String, String> options = new HashMap<>();
        Stream.of(variant.split(","))
                .filter(part -> part.contains("="))
                .forEach(option -> options.put(option.split("=")[0], option.split("=")[1]));
        return BuiltIn.PLUGINS.serializer(format(variant)).create(Options.of(options), new TestContext());
    }

    private static ArrayNode record(String variant) {
        ArrayNode messages = write(variant);
        messages.forEach(message -> ((ObjectNode) message).setAll(read(variant, message)));
        return messages;
    }

    private static ArrayNode write(String variant) {
        ArrayNode messages = Release.JSON.createArrayNode();
        Serializer serializer = serializer(variant);
        serializer.preamble().forEach(message -> messages.add(describe("preamble", message)));
        boolean carriesDdl = BuiltIn.PLUGINS.serializer(format(variant)).carriesDdl();
        List<Change> given = new ArrayList<>();
        LegacyValues legacy = new LegacyValues();
        changes.stream()
                .filter(change -> carriesDdl || change.operation() != Operation.DDL)
                .forEach(variant.endsWith(LEGACY) ? change -> legacy.transform(change, given::add) : given::add);
        for (Change change : given) {
            String label = change.operation() + " " + change.table().name();
            try {
                serializer.write(change, message -> messages.add(describe(label, message)));
            } catch (BadRowException noFormForIt) {
                messages.addObject().put("of", label).put("refused", true);
            }
        }
        return messages;
    }

    private static ObjectNode describe(String label, Message message) {
        ObjectNode node = Release.JSON
                .createObjectNode()
                .put("of", label)
                .put("key", Descriptions.text(message.key()))
                .put("value", Descriptions.text(message.value()));
        ObjectNode headers = node.putObject("headers");
        new TreeMap<>(message.headers()).forEach((name, value) -> headers.put(name, Descriptions.text(value)));
        return node;
    }

    /** What a consumer and the client library make of a message; nothing for a format that is only written. */
    private static ObjectNode read(String variant, JsonNode stored) {
        ObjectNode read = Release.JSON.createObjectNode();
        EventReader reader = READERS.get(format(variant));
        if (reader == null || stored.has("refused")) {
            return read;
        }
        String kafkasKey = "7|released|" + stored.get("of").asText().split(" ")[1];
        byte[] key = Descriptions.bytes(stored.get("key").asText(kafkasKey));
        byte[] value = Descriptions.bytes(stored.get("value").textValue());
        Map<String, byte[]> headers = new HashMap<>();
        stored.get("headers").forEachEntry((name, text) -> headers.put(name, Descriptions.bytes(text.asText())));
        ArrayNode changesRead = read.putArray("changes");
        serializer(variant).read(Message.of(key, value, headers), change -> changesRead.add(Descriptions.of(change)));
        ArrayNode events = read.putArray("events");
        reader.read(key, value).forEach(event -> events.add(Descriptions.of(event)));
        return read;
    }

    private static List<String> withoutClock(String variant, JsonNode messages) {
        String clock = CLOCKS.getOrDefault(format(variant), "$^");
        return messages.valueStream()
                .flatMap(message -> Stream.of(
                        message.get("of").asText() + message.path("refused") + message.path("headers"),
                        message.path("key").asText().replaceAll(clock, ""),
                        message.path("value").asText().replaceAll(clock, "")))
                .toList();
    }
}
