package io.duckula.common.legacy;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LegacyValuesTest {
    private static final Origin ORIGIN = Origin.of(1, "p", "u:7");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TINYINT   | unsigned | 255                  | TINYINT   | -1
            TINYINT   | unsigned | 127                  | TINYINT   | 127
            SMALLINT  | unsigned | 32768                | SMALLINT  | -32768
            MEDIUMINT | unsigned | 16777215             | MEDIUMINT | -1
            INT       | unsigned | 3000000000           | INT       | -1294967296
            INT       | unsigned | ***                  | INT       | ***
            INT       | int      | -7                   | INT       | -7
            BIGINT    | unsigned | 18446744073709551615 | BIGINT    | -1
            BIT       | bit(8)   | 128                  | BIT       | -128
            BIT       | bit(9)   | 128                  | BIT       | 128
            DECIMAL   | decimal  | 0012.50              | DECIMAL   | 12.50
            DECIMAL   | decimal  | 0.00000000           | DECIMAL   | 0E-8
            DECIMAL   | decimal  | 0.00000010           | DECIMAL   | 1.0E-7
            FLOAT     | float    | 3000                 | FLOAT     | 3000.0
            DOUBLE    | double   | 10000000000          | DOUBLE    | 1.0E10
            TEXT      | text     | 张                   | BLOB      | 5byg
            BLOB      | blob     | 5byg                 | BLOB      | 5byg
            VARBINARY | binary   | 5byg/w==             | VARCHAR   | 张\uFFFD
            BINARY    | binary   | YQAA                 | CHAR      | a
            YEAR      | year     | 0000                 | YEAR      | 0000
            """)
    void valuesAndTheirTypes(
            ColumnType type, String declared, String value, ColumnType legacyType, String legacyValue) {
        Row row = legacy(
                Column.builder("c", type)
                        .declaredType(declared)
                        .unsigned(declared.equals("unsigned"))
                        .build(),
                value);

        assertThat(row.text(0)).isEqualTo(legacyValue);
        assertThat(row.table().columns().get(0).type()).isEqualTo(legacyType);
        assertThat(row.table().columns().get(0).unsigned()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "ENUM,3,m2,2",
        "ENUM,3,'',0",
        "ENUM,255,m200,-56",
        "ENUM,256,m200,200",
        "SET,3,'m1,m3',5",
        "SET,3,'',0",
        "SET,8,m8,-128",
        "SET,9,m8,128"
    })
    void labelsBecomeNumbers(ColumnType type, int count, String value, String number) {
        List<String> labels =
                IntStream.rangeClosed(1, count).mapToObj(i -> "m" + i).toList();

        assertThat(legacy(Column.builder("c", type).labels(labels).build(), value)
                        .text(0))
                .isEqualTo(number);
    }

    @Test
    void allElseAboutAChangeStays() {
        Table table = Table.builder("d", "t")
                .columns(Stream.of("a", "b", "c")
                        .map(name -> Column.builder(name, ColumnType.TEXT).build())
                        .toList())
                .key(List.of(0))
                .rule(Rule.of(Map.of("topic", "x")))
                .build();
        Row before = Row.of(table, new String[] {"k", null, null}, BitSet.valueOf(new long[] {0b100}));
        Change update = Change.of(Operation.UPDATE, before, Row.of(table, "k", "v", null), ORIGIN, 9)
                .needingLookup();
        Change ddl = Change.ofDdl(table, SchemaChange.of(SchemaChange.Kind.DROP, "sql", null), ORIGIN, 10);

        List<Change> changes = transform(update, update, ddl);

        Change legacy = changes.get(0);
        assertThat(legacy)
                .extracting(Change::operation, Change::origin, Change::version, Change::needsLookup)
                .containsExactly(Operation.UPDATE, ORIGIN, 9L, true);
        assertThat(legacy.table())
                .isSameAs(changes.get(1).table())
                .extracting(Table::key, Table::rule)
                .containsExactly(table.key(), table.rule());
        assertThat(IntStream.range(0, 3).mapToObj(legacy.before()::hasValue)).containsExactly(true, false, false);
        assertThat(IntStream.range(0, 3).mapToObj(legacy.before()::isPresent)).containsExactly(true, true, false);
        assertThat(IntStream.range(0, 3).filter(column -> legacy.before().sameValue(column, legacy.after())))
                .containsExactly(0);
        assertThat(changes.get(2)).isSameAs(ddl);
    }

    private static Row legacy(Column column, String value) {
        Table table = Table.builder("d", "t").columns(List.of(column)).build();
        return transform(Change.of(Operation.INSERT, null, Row.of(table, value), ORIGIN, 1))
                .get(0)
                .row();
    }

    private static List<Change> transform(Change... changes) {
        LegacyValues transformer = new LegacyValues();
        List<Change> output = new ArrayList<>();
        Stream.of(changes).forEach(change -> transformer.transform(change, output::add));
        return output;
    }
}
