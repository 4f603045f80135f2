package io.duckula.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.client.protobuf.Duckula2;
import io.duckula.client.protobuf.Duckula3;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Messages as the original duckula wrote them. */
class ProtobufVectorsTest {
    static final byte[] UPDATE = HexFormat.of()
            .parseHex("0a016412017418022203753a3728023202696432016e3a02030f4a070a0269641201364a060a016e1201785864");
    static final byte[] KEYS_ONLY = HexFormat.of().parseHex("0a01641201741801220269642a010332030a013632030a01373864");
    static final byte[] DUCKULA_3 =
            HexFormat.of().parseHex("0a01641201742801320269643a01034a0c12070a02696412013620bc055864");

    @Test
    void generatedClassesEncodeThemAgainIdentically() throws IOException {
        assertThat(Duckula2.DuckulaEvent.parseFrom(UPDATE).toByteArray()).isEqualTo(UPDATE);
        assertThat(Duckula2.DuckulaEventIdempotent.parseFrom(KEYS_ONLY).toByteArray())
                .isEqualTo(KEYS_ONLY);
        Duckula3.DuckulaEvent insert = Duckula3.DuckulaEvent.parseFrom(DUCKULA_3);
        assertThat(insert.toByteArray()).isEqualTo(DUCKULA_3);
        assertThat(insert.getItems(0).getVersion()).isEqualTo(700);
    }

    @Test
    void readsAnUpdateWithoutItsOldImage() {
        Event event = EventReader.protobuf3().read(UPDATE).get(0);

        List<EventColumn> columns = List.of(
                new PlainEventColumn("id", SqlType.INT, false, 3),
                new PlainEventColumn("n", SqlType.VARCHAR, false, 15));
        assertThat(event.table()).isEqualTo(new PlainEventTable("d", "t", columns, List.of("id"), ZoneOffset.UTC));
        assertThat(event.operation()).isEqualTo(Event.Operation.UPDATE);
        assertThat(event.before()).isNull();
        assertThat(event.row().values()).isEqualTo(Map.of("id", "6", "n", "x"));
        assertThat(event.gtid()).isEqualTo("u:7");
        assertThat(event.commitTime()).isEqualTo(Instant.ofEpochSecond(100));
    }

    @Test
    void readsAnEventPerKey() {
        List<Event> events = EventReader.protobuf3KeysOnly().read(KEYS_ONLY);

        assertThat(events).extracting(event -> event.before().getLong("id")).containsExactly(6L, 7L);
        assertThat(events).allMatch(event -> event.operation() == Event.Operation.DELETE && event.needsLookup());
    }

    @Test
    void readsTheThirdDialectWithItsMilliseconds() {
        Event event = EventReader.duckula3().read(DUCKULA_3).get(0);

        assertThat(event.operation()).isEqualTo(Event.Operation.INSERT);
        assertThat(event.row().getLong("id")).isEqualTo(6);
        assertThat(event.commitTime()).isEqualTo(Instant.ofEpochMilli(100));
    }

    @Test
    void eachReaderRefusesTheOtherDialects() {
        Map<EventReader, List<byte[]>> foreign = Map.of(
                EventReader.protobuf3(), List.of(KEYS_ONLY, DUCKULA_3, new byte[0]),
                EventReader.protobuf3KeysOnly(), List.of(UPDATE, DUCKULA_3, new byte[0]),
                EventReader.duckula3(), List.of(UPDATE, KEYS_ONLY, new byte[0]));

        foreign.forEach((reader, messages) -> messages.forEach(message ->
                assertThatThrownBy(() -> reader.read(message)).isInstanceOf(MalformedMessageException.class)));
    }
}
