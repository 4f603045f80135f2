package io.duckula.serializer.protobuf3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.WithNull;
import org.junit.jupiter.api.Test;

class KeysOnlySerializerTest {
    private static final Origin ORIGIN = Origin.of(100_999, "p", "u:7");
    private static final Table TABLE = Table.builder("d", "t")
            .columns(List.of(
                    Column.builder("id", ColumnType.INT).build(),
                    Column.builder("n", ColumnType.VARCHAR).build(),
                    Column.builder("parent", ColumnType.INT).build()))
            .key(List.of(0))
            .zone(ZoneOffset.ofHours(8))
            .build();

    private final Serializer serializer =
            new KeysOnlySerializer(Clock.fixed(Instant.parse("2020-05-26T01:02:03Z"), ZoneOffset.UTC));

    @Test
    void writesTheOriginalsBytesAndRecordKey() {
        Message message = write(Change.of(Operation.DELETE, Row.of(TABLE, "6", "x", "1"), null, ORIGIN, 1));

        assertThat(HexFormat.of().formatHex(message.value())).isEqualTo("0a01641201741801220269642a010332030a01363864");
        assertThat(message.key()).asString(UTF_8).isEqualTo("0526090203|d|t");
    }

    @Test
    void readsTheOriginalsMessageOfSeveralKeys() {
        List<Change> changes =
                read(Message.of(HexFormat.of().parseHex("0a01641201741801220269642a010332030a013632030a01373864")));

        assertThat(changes).extracting(change -> change.before().text(0)).containsExactly("6", "7");
        assertThat(changes).allMatch(change -> change.operation() == Operation.DELETE && change.needsLookup());
    }

    @Property(seed = "4", tries = 200)
    void carriesTheSplitKeyAndThenTheRestOfTheKey(
            @ForAll int id, @ForAll @CharRange(to = '\u9fff') String text, @ForAll @WithNull(0.3) Integer parent) {
        Table table =
                TABLE.toBuilder().rule(Rule.of(Map.of("splitkey", "parent, n"))).build();
        Row row = Row.of(table, Integer.toString(id), text, Objects.toString(parent, null));

        Row read = read(write(Change.of(Operation.INSERT, null, row, ORIGIN, 1)))
                .get(0)
                .after();

        assertThat(read.table().columns()).extracting(Column::name).containsExactly("parent", "n", "id");
        assertThat(IntStream.range(0, 3).mapToObj(read::textOrNull))
                .containsExactly(row.textOrNull(2), text, row.text(0));
    }

    @Test
    void refusesATableWithoutAKey() {
        Row row = Row.of(TABLE.toBuilder().key(List.of()).build(), "6", "x", "1");

        assertThatThrownBy(() -> write(Change.of(Operation.INSERT, null, row, ORIGIN, 1)))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining("d.t: it has no key");
    }

    private Message write(Change change) {
        List<Message> messages = new ArrayList<>();
        serializer.write(change, messages::add);
        assertThat(messages).hasSize(1);
        return messages.get(0);
    }

    private List<Change> read(Message message) {
        List<Change> changes = new ArrayList<>();
        serializer.read(message, changes::add);
        return changes;
    }
}
