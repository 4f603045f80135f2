package io.duckula.serializer.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.serializer.Message;
import java.math.BigDecimal;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kafka Connect's own converter, which every sink uses, judges the schema wrapper. */
class KafkaConnectTest {
    private static final String FORMAT = "debezium schema=true";

    @Test
    void convertsEveryTypeToDebeziumsEncoding() {
        Message message =
                write(EveryType.change(Operation.UPDATE, EveryType.nulls(), EveryType.row("clock", "-838:59:59")));

        Struct envelope = convert(message.value());
        Struct row = envelope.getStruct("after");

        envelope.validate();
        assertThat(envelope.schema().name()).isEqualTo("job.shop.all.Envelope");
        assertThat(envelope.getStruct("source").get("ts_ms")).isEqualTo(1_700_000_000_000L);
        assertThat(envelope.getStruct("before").get("price")).isNull();
        assertThat(convert(message.key()).get("Id")).isEqualTo(Integer.MIN_VALUE);
        Map.ofEntries(
                        Map.entry("tiny", (short) 255),
                        Map.entry("huge", new BigDecimal("18446744073709551615")),
                        Map.entry("price", new BigDecimal("-12345678901234567890123.4500")),
                        Map.entry("single", 0.1f),
                        Map.entry("flag", true),
                        Map.entry("bits", new byte[] {1, 2}),
                        Map.entry("day", -1),
                        Map.entry("clock", -3_020_399_000_000L),
                        Map.entry("seconds", -30_610_224_000_000L),
                        Map.entry("micros", 253_402_300_799_999_990L),
                        Map.entry("stamp", "2024-02-28T17:02:03.400Z"),
                        Map.entry("fixed", new byte[] {-1, 0}),
                        Map.entry("tags", "a,c\\"))
                .forEach((column, value) ->
                        assertThat(row.get(column)).as(column).isEqualTo(value));
        assertThat(row.getStruct("place").get("srid")).isEqualTo(4326);
        assertThat(row.getStruct("place").getBytes("wkb")).hasSize(21);
    }

    @Test
    void aZeroDateIsNull() {
        Message message = write(EveryType.change(Operation.INSERT, null, EveryType.row("day", "0000-00-00")));

        assertThat(convert(message.value()).getStruct("after").get("day")).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"tiny", "price", "ratio", "clock", "place"})
    void textThatIsNotOfItsTypeIsABadRow(String column) {
        assertThatThrownBy(() -> write(EveryType.change(Operation.INSERT, null, EveryType.row(column, "xxx"))))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining("shop.all." + column);
    }

    private static Message write(Change change) {
        return Formats.write(FORMAT, change).get(0);
    }

    private static Struct convert(byte[] bytes) {
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of(), false);
            return (Struct) converter.toConnectData("topic", bytes).value();
        }
    }
}
