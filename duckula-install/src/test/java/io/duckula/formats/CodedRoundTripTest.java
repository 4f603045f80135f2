package io.duckula.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.client.protobuf.Duckula2;
import io.duckula.client.protobuf.Duckula3;
import io.duckula.client.protobuf.Protobuf2;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** The formats that describe columns by type code tell the same, so one property holds for them all. */
class CodedRoundTripTest {
    private static final Origin ORIGIN = Origin.of(100_999, "p", "u:7");

    @Provide
    Arbitrary<Change> changes() {
        Arbitrary<Column> kinds = Combinators.combine(Arbitraries.of(ColumnType.class), Arbitraries.of(true, false))
                .as((type, unsigned) -> Column.builder("", type)
                        .unsigned(unsigned && type.isIntegral())
                        .build());
        Arbitrary<Table> tables = Combinators.combine(
                        kinds.list().ofMinSize(1).ofMaxSize(5),
                        Arbitraries.integers()
                                .between(0, 4)
                                .list()
                                .uniqueElements()
                                .ofMaxSize(2),
                        Arbitraries.<ZoneId>of(ZoneOffset.UTC, ZoneId.of("Asia/Shanghai")))
                .as(CodedRoundTripTest::table);
        return tables.flatMap(table -> Combinators.combine(
                        Arbitraries.of(Operation.INSERT, Operation.READ, Operation.UPDATE, Operation.DELETE),
                        rows(table),
                        rows(table),
                        Arbitraries.integers().between(0, 31),
                        Arbitraries.of(true, false))
                .as((operation, before, other, unchanged, needsLookup) -> {
                    Row after = blend(before, unchanged, other);
                    boolean hasBefore = operation == Operation.UPDATE || operation == Operation.DELETE;
                    Change change = Change.of(
                            operation,
                            hasBefore ? before : null,
                            operation == Operation.DELETE ? null : after,
                            ORIGIN,
                            1);
                    return needsLookup ? change.needingLookup() : change;
                }));
    }

    /** The columns whose bits are set come from the first row. */
    private static Row blend(Row first, int bits, Row second) {
        String[] texts = new String[first.table().columns().size()];
        BitSet absent = new BitSet();
        for (int column = 0; column < texts.length; column++) {
            Row source = (bits & (1 << column)) != 0 ? first : second;
            texts[column] = source.textOrNull(column);
            absent.set(column, !source.isPresent(column));
        }
        return Row.of(first.table(), texts, absent);
    }

    private static Table table(List<Column> kinds, List<Integer> key, ZoneId zone) {
        List<Column> columns = new ArrayList<>();
        for (Column kind : kinds) {
            columns.add(Column.builder("列" + columns.size(), kind.type())
                    .unsigned(kind.unsigned())
                    .build());
        }
        return Table.builder("d", "t")
                .columns(columns)
                .key(key.stream().filter(index -> index < columns.size()).toList())
                .zone(zone)
                .build();
    }

    /** Lengths lie around those at which the entry's or the value's length needs another byte. */
    private static Arbitrary<Row> rows(Table table) {
        Arbitrary<String> nearLimits = Combinators.combine(
                        Arbitraries.of(1 << 7, 1 << 14), Arbitraries.integers().between(-12, 2))
                .as((limit, offset) -> "x".repeat(limit + offset));
        Arbitrary<String> values = Arbitraries.oneOf(Arbitraries.strings().ofMaxLength(9), nearLimits)
                .injectNull(0.3);
        return Combinators.combine(
                        values.array(String[].class).ofSize(table.columns().size()),
                        Arbitraries.of(0L, 0L, 0L, 1L, 6L, 31L))
                .as((texts, absent) -> Row.of(table, texts, BitSet.valueOf(new long[] {absent})));
    }

    @Property(seed = "1", tries = 400, edgeCases = EdgeCasesMode.NONE)
    void protobufItselfWouldWriteTheSameBytes(@ForAll("changes") Change change) throws IOException {
        byte[] protobuf3 = write("protobuf3", change);
        byte[] duckula3 = write("duckula3", change);
        byte[] protobuf2 = write("protobuf2", change);

        assertThat(Duckula2.DuckulaEvent.parseFrom(protobuf3).toByteArray()).isEqualTo(protobuf3);
        assertThat(Duckula3.DuckulaEvent.parseFrom(duckula3).toByteArray()).isEqualTo(duckula3);
        assertThat(Protobuf2.DuckulaEvent.parseFrom(protobuf2).toByteArray()).isEqualTo(protobuf2);
    }

    private static byte[] write(String format, Change change) {
        return BuiltInFormats.write(BuiltInFormats.create(format, Map.of()), change)
                .value();
    }

    @Property(seed = "2", tries = 400, edgeCases = EdgeCasesMode.NONE)
    void changesComeBack(@ForAll("changes") Change change) {
        for (String format : List.of("protobuf3", "duckula3", "protobuf2", "thrift")) {
            List<Change> changes = new ArrayList<>();
            BuiltInFormats.create(format, Map.of()).read(Message.of(write(format, change)), changes::add);

            assertThat(changes).hasSize(1);
            assertSame(changes.get(0), change);
            assertThat(changes.get(0).origin())
                    .isEqualTo(Origin.of(format.equals("duckula3") ? 100_999 : 100_000, "", "u:7"));
        }
    }

    private static void assertSame(Change back, Change change) {
        assertThat(back.operation())
                .isEqualTo(change.operation() == Operation.READ ? Operation.INSERT : change.operation());
        assertThat(back.needsLookup()).isEqualTo(change.needsLookup());
        assertThat(describe(back.table())).isEqualTo(describe(change.table()));
        assertThat(describe(back.before())).isEqualTo(describe(change.before()));
        assertThat(describe(back.after())).isEqualTo(describe(change.after()));
    }

    private static List<Object> describe(Table table) {
        List<Object> facts = new ArrayList<>(List.of(table.qualifiedName(), table.key()));
        for (Column column : table.columns()) {
            ColumnType type = switch (column.type()) {
                case ENUM, SET -> ColumnType.CHAR;
                case VECTOR -> ColumnType.BLOB;
                default -> column.type();
            };
            facts.add(
                    List.of(column.name(), type, column.unsigned(), type == ColumnType.TIMESTAMP ? table.zone() : ""));
        }
        return facts;
    }

    private static List<List<Object>> describe(Row row) {
        return IntStream.range(0, row == null ? 0 : row.table().columns().size())
                .mapToObj(column -> Arrays.<Object>asList(row.isPresent(column), row.textOrNull(column)))
                .toList();
    }
}
