package io.duckula.serializer.protobuf3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.client.protobuf.Duckula2.DuckulaEvent;
import io.duckula.format.protobuf.EventSerializer;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class Protobuf3SerializerTest {
    private static final Origin ORIGIN = Origin.of(100_999, "p", "u:7");
    private static final Table TABLE = Table.builder("d", "t")
            .columns(List.of(
                    Column.builder("id", ColumnType.INT).nativeType(3).build(),
                    Column.builder("n", ColumnType.VARCHAR).nativeType(15).build()))
            .key(List.of(0))
            .build();

    private final Serializer serializer = EventSerializer.protobuf3();

    @Test
    void writesTheOriginalsBytes() {
        byte[] bytes = write(Change.of(Operation.UPDATE, null, Row.of(TABLE, "6", "x"), ORIGIN, 1));

        assertThat(HexFormat.of().formatHex(bytes))
                .isEqualTo(
                        "0a016412017418022203753a3728023202696432016e3a02030f4a070a0269641201364a060a016e1201785864");
    }

    @Test
    void writesDuckula3sBytes() {
        Table table = TABLE.toBuilder().columns(TABLE.columns().subList(0, 1)).build();
        Change insert = Change.of(Operation.INSERT, null, Row.of(table, "6"), Origin.of(100, "", ""), 700);
        List<String> messages = new ArrayList<>();

        new Duckula3Serializer()
                .write(insert, message -> messages.add(HexFormat.of().formatHex(message.value())));

        assertThat(messages).containsExactly("0a01641201742801320269643a01034a0c12070a02696412013620bc055864");
    }

    @Test
    void gtidsOfOtherServersFollowTheOwn() throws IOException {
        record AfterFailover(long commitTimeMillis, String position, String transactionId) implements Origin {
            @Override
            public String attribute(String name) {
                return name.equals("otherGtids") ? "v:1-9,w:1" : null;
            }
        }
        Change change = Change.of(Operation.INSERT, null, Row.of(TABLE, "6", "x"), new AfterFailover(0, "", "u:7"), 1);

        assertThat(DuckulaEvent.parseFrom(write(change)).getGtid()).isEqualTo("u:7,v:1-9,w:1");
        assertThat(read(write(change)).origin().transactionId()).isEqualTo("u:7");
    }

    @Test
    void codesThatTheSchemaLacksAreDerived() throws IOException {
        Table table = Table.builder("d", "t")
                .columns(List.of(
                        Column.builder("old", ColumnType.DATETIME)
                                .nativeType(12)
                                .build(),
                        Column.builder("unknown", ColumnType.DATETIME).build(),
                        Column.builder("vector", ColumnType.VECTOR)
                                .nativeType(242)
                                .build()))
                .build();

        byte[] bytes = write(Change.of(Operation.READ, null, Row.of(table, null, null, null), ORIGIN, 1));

        assertThat(DuckulaEvent.parseFrom(bytes).getColsTypeValueList()).containsExactly(12, 18, 252);
    }

    @Test
    void aHugeValueComesBack() {
        String huge = "0123456789".repeat(2_100_000);

        Change back = read(write(Change.of(Operation.INSERT, null, Row.of(TABLE, "1", huge), ORIGIN, 1)));

        assertThat(back.row().text(1).equals(huge)).isTrue();
    }

    @Test
    void anotherFormatIsABadRow() {
        assertThatThrownBy(() -> read("{\"op\":\"insert\"}".getBytes(UTF_8)))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining("cannot be read as protobuf3");
    }

    private byte[] write(Change change) {
        List<Message> messages = new ArrayList<>();
        serializer.write(change, messages::add);
        assertThat(messages).hasSize(1);
        return messages.get(0).value();
    }

    private Change read(byte[] bytes) {
        List<Change> changes = new ArrayList<>();
        serializer.read(Message.of(bytes), changes::add);
        assertThat(changes).hasSize(1);
        return changes.get(0);
    }
}
