package io.duckula.serializer.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.BadRowException;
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
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class SqlSerializerTest {
    private static final Origin ORIGIN = Origin.of(0, "", "");
    private static final Table TABLE = Table.builder("d", "t`")
            .columns(List.of(
                    Column.builder("id", ColumnType.INT).build(),
                    Column.builder("name", ColumnType.VARCHAR).build(),
                    Column.builder("twice", ColumnType.INT).generated(true).build()))
            .key(List.of(0))
            .build();
    private static final Row OLD = Row.of(TABLE, "1", "it's\n", "2");
    private static final Row NEW = Row.of(TABLE, "1", null, "2");

    private final Serializer redo = SqlSerializer.redoing();
    private final Serializer undo = SqlSerializer.undoing();

    @Test
    void undoIsTheInverse() {
        Change insert = Change.of(Operation.INSERT, null, OLD, ORIGIN, 1);
        Change delete = Change.of(Operation.DELETE, OLD, null, ORIGIN, 1);
        Change update = Change.of(Operation.UPDATE, OLD, NEW, ORIGIN, 1);

        assertThat(line(redo, insert))
                .isEqualTo(line(undo, delete))
                .isEqualTo("INSERT INTO `d`.`t``` (`id`, `name`) VALUES (1, 'it''s\\n');");
        assertThat(line(redo, delete)).isEqualTo(line(undo, insert)).isEqualTo("DELETE FROM `d`.`t``` WHERE `id` = 1;");
        assertThat(line(redo, update)).isEqualTo("UPDATE `d`.`t``` SET `id` = 1, `name` = NULL WHERE `id` = 1;");
        assertThat(line(undo, update)).isEqualTo("UPDATE `d`.`t``` SET `id` = 1, `name` = 'it''s\\n' WHERE `id` = 1;");
    }

    @Test
    void textInANumberColumnStaysText() {
        assertThat(line(redo, Change.of(Operation.DELETE, Row.of(TABLE, "1 OR 1", "", ""), null, ORIGIN, 1)))
                .endsWith("`id` = '1 OR 1';");
    }

    @Test
    void aTimestampIsWrittenInUtc() {
        Table table = Table.builder("d", "t")
                .columns(List.of(Column.builder("at", ColumnType.TIMESTAMP).build()))
                .zone(ZoneId.of("Asia/Shanghai"))
                .build();

        assertThat(line(redo, Change.of(Operation.READ, null, Row.of(table, "2024-01-01 07:00:00.050"), ORIGIN, 1)))
                .endsWith("('2023-12-31 23:00:00.050');");
    }

    @Test
    void ddlIsACommentOnOneLine() {
        Change ddl = Change.ofDdl(
                TABLE, SchemaChange.of(SchemaChange.Kind.DROP, "/* x */\r\nDROP TABLE t", null), ORIGIN, 1);

        assertThat(line(redo, ddl)).isEqualTo("-- DROP of d.t`: /* x */ DROP TABLE t");
        assertThat(line(undo, ddl))
                .startsWith("-- WARNING: this DROP of d.t` cannot be undone")
                .hasLineCount(1);
    }

    @Test
    void whatCannotBeUndoneExactlyIsRefused() {
        Row partial = Row.of(TABLE, new String[] {"1", "", ""}, BitSet.valueOf(new long[] {2}));

        assertThat(List.of(
                        Change.of(Operation.UPDATE, null, NEW, ORIGIN, 1),
                        Change.of(Operation.READ, null, NEW, ORIGIN, 1),
                        Change.of(Operation.DELETE, partial, null, ORIGIN, 1)))
                .allSatisfy(
                        change -> assertThatThrownBy(() -> line(undo, change)).isInstanceOf(BadRowException.class));
    }

    private static String line(Serializer serializer, Change change) {
        List<Message> messages = new ArrayList<>();
        serializer.write(change, messages::add);
        assertThat(messages).hasSize(1);
        return new String(messages.get(0).value(), UTF_8);
    }
}
