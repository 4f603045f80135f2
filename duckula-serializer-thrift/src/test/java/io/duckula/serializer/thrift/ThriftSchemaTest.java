package io.duckula.serializer.thrift;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.client.EventReader;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import java.io.IOException;
import java.io.InputStream;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TMemoryInputTransport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Thrift's own library reads our bytes, and the published schema names the fields. */
class ThriftSchemaTest {
    private static final Table TABLE = Table.builder("d", "t")
            .columns(List.of(
                    Column.builder("id", ColumnType.INT).unsigned(true).build(),
                    Column.builder("n", ColumnType.TEXT).build(),
                    Column.builder("b", ColumnType.BINARY).build(),
                    Column.builder("at", ColumnType.DATE).build()))
            .key(List.of(0))
            .zone(ZoneId.of("Asia/Tokyo"))
            .build();

    @Test
    void libthriftReadsEveryField() throws Exception {
        Row before = Row.of(TABLE, new String[] {"6", null, null, null}, BitSet.valueOf(new long[] {0b1000}));
        Row after = Row.of(TABLE, new String[] {"6", "张", null, null}, BitSet.valueOf(new long[] {0b0100}));
        Change update = Change.of(Operation.UPDATE, before, after, Origin.of(5_000_000_000_000L, "", "u:7"), 1);
        List<Message> messages = new ArrayList<>();

        new ThriftSerializer().write(update, messages::add);

        TProtocol input =
                new TBinaryProtocol(new TMemoryInputTransport(messages.get(0).value()));
        assertThat(readStruct("DuckulaEvent", input))
                .isEqualTo(
                        "{db=d, tb=t, optType=2, gtid=u:7, colNum=4, cols=[id, n, b, at], colsType=[3, 252, 254, 10],"
                                + " before={id=6}, after={id=6, n=张}, isError=false, commitTime=5000000000, details={keyCols=[0],"
                                + " unsignedCols=[0], textCols=[1], binaryCols=[2], timeZone=Asia/Tokyo}, absentBefore=[3],"
                                + " absentAfter=[2]}");
    }

    @ParameterizedTest
    @CsvSource({
        "0b00017fffffff,does not fit",
        "0f00060b7fffffff,does not fit",
        "0b0001ffffffff,does not fit",
        "0c0001,nested"
    })
    void sizesAndDepthsAreNotTakenOnTrust(String hex, String problem) {
        Message message = Message.of(HexFormat.of().parseHex(hex.repeat(10_000)));

        assertThatThrownBy(() -> new ThriftSerializer().read(message, change -> {}))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining(problem);
    }

    private static String readStruct(String name, TProtocol input) throws TException, IOException {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (TField field = input.readFieldBegin(); field.type != TType.STOP; field = input.readFieldBegin()) {
            fields.put(fieldName(name, field.id), read(field.type, input));
        }
        return fields.toString();
    }

    private static String fieldName(String struct, int id) throws IOException {
        try (InputStream schema = EventReader.class.getResourceAsStream("/duckula/event.thrift")) {
            Matcher field = Pattern.compile("(?s)struct " + struct + " .*? " + id + ": [^\n]* (\\w+),\n")
                    .matcher(new String(schema.readAllBytes(), UTF_8));
            return field.find() ? field.group(1) : "undeclared";
        }
    }

    private static Object read(byte type, TProtocol input) throws TException, IOException {
        return switch (type) {
            case TType.BOOL -> input.readBool();
            case TType.I32 -> input.readI32();
            case TType.I64 -> input.readI64();
            case TType.STRING -> input.readString();
            case TType.STRUCT -> readStruct("TableDetails", input);
            case TType.LIST -> {
                TList list = input.readListBegin();
                List<Object> elements = new ArrayList<>();
                while (elements.size() < list.size) {
                    elements.add(read(list.elemType, input));
                }
                yield elements;
            }
            case TType.MAP -> {
                TMap map = input.readMapBegin();
                Map<Object, Object> entries = new LinkedHashMap<>();
                while (entries.size() < map.size) {
                    entries.put(read(map.keyType, input), read(map.valueType, input));
                }
                yield entries;
            }
            default -> throw new TException("The schema has no field of type " + type);
        };
    }
}
