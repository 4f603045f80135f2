package io.duckula.serializer.protobuf3;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.client.EventReader;
import io.duckula.format.ChangeReader;
import io.duckula.format.protobuf.EventSerializer;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Once a table is known its messages are read in place, which must give what the client library gives. */
class ReadingInPlaceTest {
    private static final Table PLAIN = Table.builder("d", "t")
            .columns(List.of(
                    Column.builder("id", ColumnType.INT).build(),
                    Column.builder("名", ColumnType.VARCHAR).build(),
                    Column.builder("at", ColumnType.TIMESTAMP).build()))
            .key(List.of(0))
            .build();
    private static final Table DETAILED = PLAIN.toBuilder()
            .key(List.of(1, 0))
            .zone(ZoneId.of("Asia/Shanghai"))
            .build();
    private static final String[] VALUES = {null, "", "7", "é中😀", "x".repeat(200)};

    private final Serializer serializer = EventSerializer.protobuf3();

    @Property(seed = "1", tries = 300)
    void intactAndDamagedMessagesReadAsTheLibraryReadsThem(@ForAll long seed) {
        Random random = new Random(seed);
        ChangeReader library = new ChangeReader("protobuf3", EventReader.protobuf3());
        for (int turn = 0; turn < 50; turn++) {
            byte[] bytes = write(change(random));
            if (random.nextBoolean()) {
                bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
            } else if (random.nextInt(8) == 0) {
                bytes = Arrays.copyOf(bytes, random.nextInt(bytes.length));
            }

            assertThat(read(serializer::read, bytes)).isEqualTo(read(library::read, bytes));
        }
    }

    @Test
    void laterRowsAreViewsUnderTheSameTable() {
        byte[] bytes = write(Change.of(Operation.INSERT, null, Row.of(PLAIN, "1", "a", null), Origin.of(0, "", ""), 1));
        List<Change> changes = new ArrayList<>();

        serializer.read(Message.of(bytes), changes::add);
        serializer.read(Message.of(bytes), changes::add);

        assertThat(changes.get(1).table()).isSameAs(changes.get(0).table());
        assertThat(changes.get(1).row()).doesNotHaveSameClassAs(changes.get(0).row());
    }

    private static Change change(Random random) {
        Table table = random.nextBoolean() ? PLAIN : DETAILED;
        Operation operation =
                List.of(Operation.INSERT, Operation.UPDATE, Operation.DELETE).get(random.nextInt(3));
        boolean hasBefore = operation == Operation.DELETE || (operation == Operation.UPDATE && random.nextInt(4) > 0);
        Change change = Change.of(
                operation,
                hasBefore ? row(table, random) : null,
                operation == Operation.DELETE ? null : row(table, random),
                Origin.of(
                        1000L * random.nextInt(),
                        "p",
                        List.of("", "u:7", "u:7,v:1-3").get(random.nextInt(3))),
                1);
        return random.nextInt(10) == 0 ? change.needingLookup() : change;
    }

    private static Row row(Table table, Random random) {
        String[] values = new String[table.columns().size()];
        Arrays.setAll(values, column -> VALUES[random.nextInt(VALUES.length)]);
        BitSet absent = new BitSet();
        absent.set(1, random.nextInt(10) == 0);
        return Row.of(table, values, absent);
    }

    private byte[] write(Change change) {
        List<Message> messages = new ArrayList<>();
        serializer.write(change, messages::add);
        return messages.get(0).value();
    }

    private static List<Object> read(BiConsumer<Message, Consumer<Change>> reader, byte[] bytes) {
        List<Object> seen = new ArrayList<>();
        try {
            reader.accept(Message.of(bytes), change -> {
                Table table = change.table();
                seen.addAll(List.of(table.qualifiedName(), table.columns(), table.key(), table.zone()));
                seen.addAll(List.of(change.operation(), change.origin(), change.version(), change.needsLookup()));
                seen.add(values(change.before()));
                seen.add(values(change.after()));
            });
        } catch (BadRowException refusal) {
            seen.add(refusal.getMessage());
        }
        return seen;
    }

    private static List<Object> values(Row row) {
        List<Object> values = new ArrayList<>();
        for (int column = 0; row != null && column < row.table().columns().size(); column++) {
            ByteSink written = new ByteSink();
            if (row.hasValue(column)) {
                row.writeText(column, written);
            }
            values.add(Arrays.asList(row.isPresent(column), row.textOrNull(column), written.toString()));
        }
        return values;
    }
}
