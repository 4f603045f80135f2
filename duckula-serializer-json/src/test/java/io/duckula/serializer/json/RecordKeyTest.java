package io.duckula.serializer.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.Options;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import io.duckula.plugin.serializer.SerializerPlugin;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordKeyTest {
    private static Table table(String name, Integer... key) {
        return Table.builder("d", name)
                .columns(List.of(Column.builder("id", ColumnType.INT).build()))
                .key(List.of(key))
                .build();
    }

    private static String keyOfRow(SerializerPlugin format, Options options, Table table) {
        Serializer serializer = format instanceof MaxwellPlugin
                ? new MaxwellSerializer(options)
                : new DebeziumSerializer(options, "job", Clock.systemUTC());
        List<Message> messages = new ArrayList<>();
        serializer.write(Change.of(Operation.INSERT, null, Row.of(table, "7"), Origin.of(0, "", ""), 1), messages::add);
        return new String(messages.get(0).key(), UTF_8);
    }

    @ParameterizedTest
    @CsvSource({"debezium, false, true", "debezium, true, false", "maxwell, false, false"})
    void twoTablesShareAnAreaJustIfTheirRecordKeysAreAlike(String name, String schema, boolean shared) {
        SerializerPlugin format = name.equals("maxwell") ? new MaxwellPlugin() : new DebeziumPlugin();
        Options options = Options.of(Map.of("schema", schema));
        Table first = table("a", 0);
        Table second = table("b", 0);

        assertThat(keyOfRow(format, options, first).equals(keyOfRow(format, options, second)))
                .isEqualTo(shared);
        assertThat(format.recordKey(options, first)
                        .area()
                        .equals(format.recordKey(options, second).area()))
                .isEqualTo(shared);
        assertThat(format.recordKey(options, first).key()).containsExactly(0);
    }

    @Test
    void withoutAKeyDebeziumLeavesItToTheReceiverAndMaxwellMakesOneUp() {
        assertThat(new DebeziumPlugin().recordKey(Options.of(Map.of()), table("a")))
                .isNull();
        assertThat(new MaxwellPlugin()
                        .recordKey(Options.of(Map.of()), table("a"))
                        .key())
                .containsExactly(-1);
    }
}
