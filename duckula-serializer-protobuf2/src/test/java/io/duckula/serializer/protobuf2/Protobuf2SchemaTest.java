package io.duckula.serializer.protobuf2;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.client.protobuf.Protobuf2.DuckulaCol;
import io.duckula.client.protobuf.Protobuf2.DuckulaEvent;
import io.duckula.client.protobuf.Protobuf2.OptType;
import io.duckula.format.protobuf.EventSerializer;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class Protobuf2SchemaTest {
    @Test
    void theClassesOfThePublishedSchemaReadAndRepeatOurBytes() throws IOException {
        Table table = Table.builder("d", "t")
                .columns(List.of(
                        Column.builder("id", ColumnType.INT).unsigned(true).build(),
                        Column.builder("empty", ColumnType.TEXT).build(),
                        Column.builder("absent", ColumnType.DATE).build()))
                .build();
        Row row = Row.of(table, new String[] {"6", "", null}, BitSet.valueOf(new long[] {0b100}));
        List<Message> messages = new ArrayList<>();

        EventSerializer.protobuf2()
                .write(Change.of(Operation.INSERT, null, row, Origin.of(9000, "", "u:7"), 1), messages::add);

        DuckulaEvent event = DuckulaEvent.parseFrom(messages.get(0).value());
        assertThat(event.getOptType()).isEqualTo(OptType.insert);
        assertThat(event.getAfterList()).extracting(DuckulaCol::getColName).containsExactly("id", "empty");
        assertThat(event.getAfterList()).extracting(DuckulaCol::getColValue).containsExactly("6", "");
        assertThat(event.getAbsentAfterList()).containsExactly(2);
        assertThat(event.getDetails().getTextColsList()).containsExactly(1);
        assertThat(event.getCommitTime()).isEqualTo(9);
        assertThat(event.getUnknownFields().asMap()).isEmpty();
        assertThat(event.toByteArray()).isEqualTo(messages.get(0).value());
    }
}
