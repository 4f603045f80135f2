package io.duckula.serializer.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.ByteSink;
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
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

/** The reader is Jackson, so these also show that the writer's output is JSON. */
class JsonRoundTripTest {
    private final Serializer serializer = new JsonSerializer();

    @Provide
    Arbitrary<String> text() {
        Arbitrary<String> tricky = Arbitraries.of(
                "\"", "\\", "\n", "\0", "\u001f", " ", "!", "#", "]", "\u007f", "¢", "ܢ", "张", "😀", "plain text");
        return Arbitraries.oneOf(tricky, Arbitraries.strings().ofMaxLength(3))
                .list()
                .ofMaxSize(60)
                .map(parts -> String.join("", parts));
    }

    @Provide
    Arbitrary<String[]> values() {
        return Combinators.combine(
                        Arbitraries.longs().map(Long::toUnsignedString).injectNull(0.1),
                        Arbitraries.longs()
                                .map(Double::longBitsToDouble)
                                .filter(Double::isFinite)
                                .map(String::valueOf),
                        text().injectNull(0.1))
                .as((id, ratio, text) -> new String[] {id, ratio, text});
    }

    @Property(seed = "1", tries = 300)
    void rowsComeBack(
            @ForAll("text") String name,
            @ForAll("values") String[] before,
            @ForAll("values") String[] after,
            @ForAll @IntRange(max = 7) int unchangedColumns,
            @ForAll @LongRange(min = -1000, max = 4_000_000_000_000L) long millis,
            @ForAll boolean needsLookup) {
        String[] changed = IntStream.range(0, 3)
                .mapToObj(column -> (unchangedColumns & (1 << column)) != 0 ? before[column] : after[column])
                .toArray(String[]::new);
        Table table = Table.builder(name, name)
                .columns(List.of(
                        Column.builder("id", ColumnType.BIGINT).unsigned(true).build(),
                        Column.builder("ratio", ColumnType.DOUBLE).build(),
                        Column.builder("_" + name, ColumnType.TEXT).build()))
                .key(List.of(2, 0))
                .build();
        Change update = Change.of(
                Operation.UPDATE, Row.of(table, before), Row.of(table, changed), Origin.of(millis, name, name), 1);

        Change back = roundTrip(needsLookup ? update.needingLookup() : update);

        assertThat(back.operation()).isEqualTo(Operation.UPDATE);
        assertThat(back.table().qualifiedName()).isEqualTo(table.qualifiedName());
        assertThat(back.table().columns()).extracting(Column::name).containsExactly("id", "ratio", "_" + name);
        assertThat(back.table().key()).isEqualTo(table.key());
        assertThat(IntStream.range(0, 3).mapToObj(back.before()::textOrNull)).containsExactly(before);
        assertThat(IntStream.range(0, 3).mapToObj(back.after()::textOrNull)).containsExactly(changed);
        assertThat(back.origin()).isEqualTo(update.origin());
        assertThat(back.needsLookup()).isEqualTo(needsLookup);
    }

    @Property(seed = "2", tries = 50)
    void ddlComesBack(@ForAll SchemaChange.Kind kind, @ForAll("text") String sql) {
        Table renamedTo =
                kind == SchemaChange.Kind.RENAME ? Table.builder("e", "u").build() : null;
        Change ddl = Change.ofDdl(
                Table.builder("d", "t").build(), SchemaChange.of(kind, sql, renamedTo), Origin.of(0, "p", ""), 1);

        SchemaChange back = roundTrip(ddl).schemaChange();

        assertThat(back.kind()).isEqualTo(kind);
        assertThat(back.sql()).isEqualTo(sql);
        assertThat(Optional.ofNullable(back.renamedTo()).map(Table::qualifiedName))
                .isEqualTo(Optional.ofNullable(renamedTo).map(Table::qualifiedName));
    }

    @Property(seed = "3", tries = 200)
    void textOfAnyLengthMayGrowSixfold(@ForAll @IntRange(max = 2100) int controls, @ForAll("text") String end) {
        String text = "\0".repeat(controls) + end;
        ByteSink sink = new ByteSink();

        JsonBytes.writeString(text, sink);

        assertThat(sink.toString())
                .isEqualTo(
                        '"' + "\\u0000".repeat(controls) + JsonBytes.quote(end).substring(1));
    }

    @Test
    void aHugeValueComesBackUnderTheSameTable() {
        Table table = Table.builder("d", "t")
                .columns(List.of(Column.builder("v", ColumnType.TEXT).build()))
                .build();
        String huge = "a line of \"text\"\n".repeat(1_300_000);

        Change first = roundTrip(Change.of(Operation.READ, null, Row.of(table, huge), Origin.of(0, "", ""), 1));
        Change second = roundTrip(Change.of(Operation.DELETE, Row.of(table, "x"), null, Origin.of(0, "", ""), 1));

        assertThat(first.row().text(0).equals(huge)).isTrue();
        assertThat(second.table()).isSameAs(first.table());
    }

    @Test
    void anotherFormatIsABadRow() {
        assertThatThrownBy(() -> serializer.read(Message.of(new byte[] {10, 1, 100}), change -> {}))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining("cannot be read as json");
    }

    private Change roundTrip(Change change) {
        List<Change> changes = new ArrayList<>();
        serializer.write(change, message -> serializer.read(message, changes::add));
        assertThat(changes).hasSize(1);
        return changes.get(0);
    }
}
