package io.duckula.task.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.Row;
import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.schema.IndexSchema;
import io.duckula.task.schema.TableSchema;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Events spelt out by hand, for what no server at hand writes. */
class RowsDecoderTest {
    private static final int WRITE = 30;
    private static final int COMPRESSED_WRITE = 166;
    private static final String ID_AND_FLAGS = "010000000000 0000";

    /** Types and metadata of (id INT, doc JSON). */
    private static final String ID_AND_JSON = "02 03f5 01 04 02";

    private static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }

    private static LoggedRows event(String columns, int type, String rows) {
        return new LoggedRows(
                bytes(ID_AND_FLAGS + "016400 017400" + columns), type, bytes(ID_AND_FLAGS + rows), type != WRITE);
    }

    private static LoggedRows insert(String columns, String rows) {
        return event(columns, WRITE, "0200" + rows);
    }

    private static LoggedRows insertJson(String hex) {
        return insert(
                ID_AND_JSON, "02 03 00 01000000" + "%08x".formatted(Integer.reverseBytes(bytes(hex).length)) + hex);
    }

    private static String summary(LoggedRows event, @Nullable TableSchema tracked) {
        return String.join("; ", LoggedRows.summaries(List.of(event), tracked));
    }

    private static ColumnSchema column(String name, String type, List<String> labels, Set<Integer> doubtful) {
        return new ColumnSchema(
                name,
                type,
                0,
                0,
                false,
                false,
                labels.isEmpty() ? "" : "utf8mb4",
                labels,
                true,
                false,
                doubtful,
                false);
    }

    @Test
    void readsTheNameOfAMapThatItCannotParse() {
        byte[] map = insert("01 63 00 00", "").map();

        assertThat(TableMap.readName(map, 0, map.length)).isEqualTo(new TableName("d", "t"));
        assertThatThrownBy(() -> TableMap.parse(map, 0, map.length, false))
                .isInstanceOf(MalformedEventException.class)
                .hasMessageContainingAll("d.t", "column type 99");
    }

    @Test
    void readsSignednessWithAndWithoutABitForYear() {
        String row = "03 07 00 00 ff ff";

        assertThat(summary(insert("03 0d0101 00 07 0101a0", row), null)).isEqualTo("INSERT [0000, -1, 255]");
        assertThat(summary(insert("03 0d0101 00 07 010140", row), null)).isEqualTo("INSERT [0000, -1, 255]");
    }

    @Test
    void dropsHiddenColumnsThatAreKnownByName() {
        for (String name : List.of("!hidden!by_mail!0!0", "__#alibaba_rds_row_id#__")) {
            String names = "04 %02x 0161 %02x %s"
                    .formatted(name.length() + 3, name.length(), HexFormat.of().formatHex(name.getBytes(UTF_8)));

            assertThat(summary(insert("02 0108 00 00" + names, "02 03 00 07 0900000000000000"), null))
                    .isEqualTo("INSERT [7]");
        }
    }

    @Test
    void aMultiValuedIndexProvesThatTheBuildLogsFunctionalIndexes() {
        IndexSchema.Part expression = new IndexSchema.Part("", 0);
        TableSchema tracked = TableSchema.of(
                List.of(column("a", "tinyint", List.of(), Set.of())),
                "utf8mb4",
                "innodb",
                List.of(new IndexSchema("k", IndexSchema.Kind.PLAIN, List.of(expression, expression), false)),
                List.of(),
                "");

        assertThat(summary(insert("03 011401 01 08 07", "03 07 00 07 00000000 09"), tracked))
                .isEqualTo("INSERT [7]");
    }

    @Test
    void refusesOnlyTheLabelsThatAreInDoubt() {
        TableSchema tracked =
                new TableSchema(List.of(column("e", "enum", List.of("a", "?"), Set.of(1))), List.of(), "utf8mb4");

        assertThat(summary(insert("01 fe 02 f701 01", "01 01 00 01"), tracked)).isEqualTo("INSERT [a]");
        assertThatThrownBy(() -> summary(insert("01 fe 02 f701 01", "01 01 00 02"), tracked))
                .hasMessageContainingAll("column e of d.t", "binlog_row_metadata=FULL");
    }

    @Test
    void tellsAbsentFromNull() {
        LoggedRows event = insert("03 010101 00 07", "03 06 01 05");
        List<Row> rows = new ArrayList<>();

        event.compile(null)
                .decode(
                        WRITE,
                        event.body(),
                        0,
                        event.body().length,
                        (operation, before, after, size) -> rows.add(after));

        Row row = rows.get(0);
        assertThat(List.of(row.isPresent(0), row.isPresent(1), row.hasValue(1))).containsExactly(false, true, false);
        assertThat(row.longValue(2)).isEqualTo(5);
        assertThatThrownBy(() -> row.text(1)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void theTimestampsOfARepeatedHourPrintAlikeButDiffer() {
        LoggedRows event = insert("01 11 01 00 01", "01 01 00 67270a58 00 67271868");

        List<LoggedRows.Decoded> rows = LoggedRows.decodeAll(List.of(event), null, ZoneId.of("America/New_York"));

        Row first = requireNonNull(rows.get(0).after());
        Row second = requireNonNull(rows.get(1).after());
        assertThat(List.of(first.text(0), second.text(0))).containsOnly("2024-11-03 01:30:00");
        assertThat(second.instant(0)).isEqualTo(Instant.parse("2024-11-03T06:30:00Z"));
        assertThat(first.sameValue(0, second)).isFalse();
    }

    @Test
    void anEmptyJsonValueIsNull() {
        assertThat(summary(insertJson(""), null)).isEqualTo("INSERT [1, null]");
    }

    @Test
    void refusesJsonThatContainsItself() {
        assertMalformed(insertJson("02 0100 0700 02 0000"));
    }

    @Test
    void refusesJsonWhoseMembersShareTheirBytes() {
        assertMalformed(insertJson("02" + "0200 0a00 020a00 020a00".repeat(90) + "0000 0400"));
    }

    @Test
    void refusesRowsWithoutColumns() {
        LoggedRows event = insert(ID_AND_JSON, "02 00 00");

        assertThatThrownBy(() ->
                        event.compile(null).decode(WRITE, event.body(), 0, event.body().length, (a, b, c, d) -> {}))
                .isInstanceOf(MalformedEventException.class);
    }

    @Test
    void refusesLengthsBeyondTheEvent() {
        assertMalformed(insert(ID_AND_JSON, "02 03 00 01000000 ffffffff 00"));
        assertMalformed(event(ID_AND_JSON, COMPRESSED_WRITE, "02 03 84 3fffffff 789c030000000001"));
    }

    private static void assertMalformed(LoggedRows event) {
        assertThatThrownBy(() -> summary(event, null))
                .isInstanceOf(MalformedEventException.class)
                .hasMessageContaining("d.t");
    }

    @Property(seed = "1", tries = 20)
    void survivesDamage(@ForAll long seed) {
        // (DECIMAL(4,2), DATETIME(3), TIME(1), VARCHAR(10), DOUBLE, JSON)
        LoggedRows event = insert(
                "06 f612130f05f5 08 0402 03 01 2800 08 04 3f 0101 00 0201 2d",
                "06 3f 00 8c22 99a5443105 04ce 80100032 02c3a9 000000000000f83f"
                        + "16000000 00 0100 1500 0b000100 020c00 61 0100 0900 0c0700 0162");

        assertThat(summary(event, null))
                .isEqualTo("INSERT [12.34, 2020-01-02 03:04:05.123, 01:00:00.5, é, 1.5, {\"a\": [\"b\"]}]");
        assertThat(new Fuzzer(seed).damage(event, null, 500)).isPositive();
    }
}
