package io.duckula.serializer.json;

import static org.apache.flink.table.api.DataTypes.FIELD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.serializer.Message;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.canal.CanalJsonDeserializationSchema;
import org.apache.flink.formats.json.debezium.DebeziumJsonDeserializationSchema;
import org.apache.flink.formats.json.maxwell.MaxwellJsonDeserializationSchema;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Flink's own readers, with their default settings and no errors ignored, judge our messages. */
class FlinkTest {
    private record Field(String name, DataType type, Object value) {}

    private static List<Field> fields(String format) {
        boolean nested = format.equals("maxwell");
        String stamp = format.startsWith("maxwell") ? "2024-02-28T17:02:03.4" : "2024-02-29T01:02:03.4";
        return List.of(
                new Field("Id", DataTypes.INT(), Integer.MIN_VALUE),
                new Field("tiny", DataTypes.SMALLINT(), (short) 255),
                new Field("small", DataTypes.SMALLINT(), Short.MIN_VALUE),
                new Field("medium", DataTypes.INT(), 8388607),
                new Field("big", DataTypes.BIGINT(), Long.MIN_VALUE),
                decimal("huge", 20, "18446744073709551615"),
                decimal("price", 30, "-12345678901234567890123.4500"),
                new Field("single", DataTypes.FLOAT(), 0.1f),
                new Field("ratio", DataTypes.DOUBLE(), Double.MAX_VALUE),
                new Field("flag", DataTypes.TINYINT(), (byte) 1),
                new Field("bits", DataTypes.BIGINT(), 513L),
                new Field("year", DataTypes.INT(), 2024),
                new Field("day", DataTypes.DATE(), -1),
                new Field("clock", DataTypes.TIME(), 37_230_000),
                timestamp("seconds", "1000-01-01T00:00"),
                timestamp("micros", "9999-12-31T23:59:59.99999"),
                timestamp("stamp", stamp),
                string("code", ""),
                string("name", "张\"\\😀"),
                string("note", "a\nb\0"),
                bytes("fixed", "ff00"),
                bytes("bytes", ""),
                bytes("blob", "008022"),
                string("state", "it's"),
                nested
                        ? new Field("tags", DataTypes.STRING(), StringData.fromString("[\"a\",\"c\\\\\"]"))
                        : string("tags", "a,c\\"),
                string("document", nested ? "{\"k\":[1,\"é\\n\"]}" : "{\"k\": [1, \"é\\n\"]}"),
                bytes("place", "e61000000101000000000000000000f03f0000000000000040"),
                bytes("vector", "0000803f"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"debezium", "debezium tombstones=true", "canal", "maxwell", "maxwell nested=false"})
    void readsEveryTypeAndOperation(String format) throws Exception {
        Object[] full = fields(format).stream().map(Field::value).toArray();
        Object[] nulls = Arrays.copyOf(new Object[] {full[0]}, full.length);
        Object[] changed = full.clone();
        changed[3] = 1;

        List<RowData> rows = readWithFlink(
                format,
                EveryType.change(Operation.READ, null, EveryType.row()),
                EveryType.change(Operation.INSERT, null, EveryType.nulls()),
                EveryType.change(Operation.UPDATE, EveryType.nulls(), EveryType.row()),
                EveryType.change(Operation.UPDATE, EveryType.row(), EveryType.row("medium", "1")),
                EveryType.change(Operation.UPDATE, EveryType.row(), EveryType.nulls()),
                EveryType.change(Operation.DELETE, EveryType.row(), null));

        assertThat(rows)
                .containsExactly(
                        GenericRowData.ofKind(RowKind.INSERT, full),
                        GenericRowData.ofKind(RowKind.INSERT, nulls),
                        GenericRowData.ofKind(RowKind.UPDATE_BEFORE, nulls),
                        GenericRowData.ofKind(RowKind.UPDATE_AFTER, full),
                        GenericRowData.ofKind(RowKind.UPDATE_BEFORE, full),
                        GenericRowData.ofKind(RowKind.UPDATE_AFTER, changed),
                        GenericRowData.ofKind(RowKind.UPDATE_BEFORE, full),
                        GenericRowData.ofKind(RowKind.UPDATE_AFTER, nulls),
                        GenericRowData.ofKind(RowKind.DELETE, full));
    }

    @ParameterizedTest
    @ValueSource(strings = {"debezium", "canal", "maxwell"})
    void readsZeroDatesOnlyAsNull(String format) throws Exception {
        Change insert = EveryType.change(
                Operation.INSERT, null, EveryType.row("day", "0000-00-00", "stamp", "0000-00-00 00:00:00.00"));

        RowData row = readWithFlink(format + " zeroDates=nullify", insert).get(0);

        assertThat(IntStream.range(0, row.getArity()).filter(row::isNullAt))
                .containsExactly(EveryType.TABLE.indexOf("day"), EveryType.TABLE.indexOf("stamp"));
        assertThatThrownBy(() -> readWithFlink(format, insert)).isInstanceOf(IOException.class);
    }

    private static List<RowData> readWithFlink(String format, Change... changes) throws Exception {
        DataType type = DataTypes.ROW(fields(format).stream()
                .map(field -> FIELD(field.name(), field.type()))
                .toList());
        TypeInformation<RowData> produced = TypeInformation.of(RowData.class);
        DeserializationSchema<RowData> reader = switch (format.split(" ")[0]) {
            case "debezium" ->
                new DebeziumJsonDeserializationSchema(type, List.of(), produced, false, false, TimestampFormat.SQL);
            case "canal" ->
                CanalJsonDeserializationSchema.builder(type, List.of(), produced)
                        .build();
            default -> new MaxwellJsonDeserializationSchema(type, List.of(), produced, false, TimestampFormat.SQL);
        };
        reader.open(null);
        List<RowData> rows = new ArrayList<>();
        for (Message message : Formats.write(format, changes)) {
            reader.deserialize(message.value(), new ListCollector<>(rows));
        }
        return rows;
    }

    private static Field decimal(String name, int precision, String text) {
        BigDecimal value = new BigDecimal(text);
        return new Field(
                name,
                DataTypes.DECIMAL(precision, value.scale()),
                DecimalData.fromBigDecimal(value, precision, value.scale()));
    }

    private static Field timestamp(String name, String text) {
        return new Field(name, DataTypes.TIMESTAMP(6), TimestampData.fromLocalDateTime(LocalDateTime.parse(text)));
    }

    private static Field string(String name, String text) {
        return new Field(name, DataTypes.STRING(), StringData.fromString(text));
    }

    private static Field bytes(String name, String hex) {
        return new Field(name, DataTypes.BYTES(), HexFormat.of().parseHex(hex));
    }
}
