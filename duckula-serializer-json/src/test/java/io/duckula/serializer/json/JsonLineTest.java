package io.duckula.serializer.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonLineTest {
    private static final Origin ORIGIN = Origin.of(100_000, "bin.000001:4", "");
    private static final String END = ",\"time\":\"1970-01-01T00:01:40Z\",\"position\":\"bin.000001:4\"}";
    private static final Table ORDERS = Table.builder("shop", "orders")
            .columns(List.of(
                    Column.builder("id", ColumnType.INT).build(),
                    Column.builder("total", ColumnType.DECIMAL).build()))
            .key(List.of(0))
            .build();

    private final Serializer serializer = new JsonSerializer();

    @Test
    void updateHasBothImages() {
        Change update = Change.of(Operation.UPDATE, Row.of(ORDERS, "7", "1.50"), Row.of(ORDERS, "7", null), ORIGIN, 1);

        assertThat(line(update)).isEqualTo("""
                {"op":"update","db":"shop","table":"orders","key":["id"],\
                "before":{"id":7,"total":"1.50"},"after":{"id":7,"total":null}""" + END);
    }

    @Test
    void absentColumnsAreLeftOut() {
        BitSet absent = new BitSet();
        absent.set(0);
        assertThat(line(insert(Row.of(ORDERS, new String[] {"7", "1"}, absent))))
                .contains("\"before\":null,\"after\":{\"total\":\"1\"},");
        absent.set(1);
        assertThat(line(insert(Row.of(ORDERS, new String[] {"7", "1"}, absent))))
                .contains("\"after\":{},");
    }

    @Test
    void renameNamesTheNewTable() {
        SchemaChange rename = SchemaChange.of(SchemaChange.Kind.RENAME, "RENAME\n\"x\"", ORDERS);

        assertThat(line(Change.ofDdl(Table.builder("shop", "new").build(), rename, ORIGIN, 1)))
                .isEqualTo("""
                {"op":"ddl","db":"shop","table":"new","kind":"rename","to":{"db":"shop","table":"orders"},\
                "sql":"RENAME\\n\\"x\\"\"""" + END);
    }

    @Test
    void gtidFollowsThePosition() {
        Change change = Change.of(Operation.READ, null, Row.of(ORDERS, "7", "1"), Origin.of(100_045, "p", "u:7"), 1);

        assertThat(line(change)).endsWith("\"time\":\"1970-01-01T00:01:40.045Z\",\"position\":\"p\",\"gtid\":\"u:7\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    YEAR | 0000 | 0
                    INT | 00042 | 42
                    INT | -5 | -5
                    BIT | 18446744073709551615 | 18446744073709551615
                    FLOAT | 0000.50 | 0.50
                    FLOAT | 0001e20 | 1e20
                    DOUBLE | -1.5e-7 | -1.5e-7
                    DOUBLE | -0 | -0
                    DOUBLE | NaN | "NaN"
                    DOUBLE | 1. | "1."
                    DOUBLE | 1e | "1e"
                    INT | 1,"x":2 | "1,\\"x\\":2"
                    INT | '' | ""
                    DECIMAL | 001.50 | "001.50"
                    JSON | {"a": 1} | "{\\"a\\": 1}"
                    TEXT | 张三\\ | "张三\\\\"
                    """)
    void valuesAreValidJson(ColumnType type, String text, String json) {
        Table table = Table.builder("d", "t")
                .columns(List.of(Column.builder("v", type).build()))
                .build();

        assertThat(line(insert(Row.of(table, text))))
                .endsWith("\"key\":[],\"before\":null,\"after\":{\"v\":" + json + "}" + END);
    }

    private static Change insert(Row row) {
        return Change.of(Operation.INSERT, null, row, ORIGIN, 1);
    }

    private String line(Change change) {
        List<Message> messages = new ArrayList<>();
        serializer.write(change, messages::add);
        assertThat(messages).hasSize(1);
        return new String(messages.get(0).value(), UTF_8);
    }
}
