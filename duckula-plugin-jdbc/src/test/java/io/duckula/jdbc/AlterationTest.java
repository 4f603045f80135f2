package io.duckula.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Table;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlterationTest {
    /** Each column is a name, a colon and a declared type. The first is the key. */
    private static Table table(String columns) {
        return Table.builder("d", "t")
                .columns(Stream.of(columns.split(" "))
                        .map(column -> column.split(":"))
                        .map(parts -> Column.builder(parts[0], ColumnType.INT)
                                .declaredType(parts[1])
                                .build())
                        .toList())
                .key(List.of(0))
                .build();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            id:int       | id:int key:int      | ADD `key` INT, ADD INDEX (`key`)         | false
            id:int       | id:int n:int        | ADD n INT COMMENT 'drop it'              | false
            id:int n:int | id:int n:int        | MODIFY n INT COMMENT 'new'               | false
            id:int n:int | id:int n:bigint m:int | ADD m INT, MODIFY n BIGINT             | true
            id:int n:int | id:int m:int        | RENAME COLUMN n TO m                     | true
            id:int n:int | n:int id:int        | DROP PRIMARY KEY, ADD PRIMARY KEY (n)    | true
            id:int       | id:int              | /* it's old */ TRUNCATE PARTITION p -- ' | true
            id:int       | id:int              | /*!50100 DROP PARTITION p */             | true
                         | id:int drop:int     | ADD `drop` INT COMMENT 'can''t change'   | false
                         | id:int m:int        | ADD m INT, DROP n                        | true
            """)
    void theTablesDecideWhereTheyCan(String before, String after, String clauses, boolean more) {
        assertThat(Alteration.doesMoreThanAdd(
                        before == null ? null : table(before), table(after), "ALTER TABLE t " + clauses, false))
                .isEqualTo(more);
    }

    @Test
    void aUniqueKeyThatOnlyTheTargetKeepsWouldDisplaceRows() {
        assertThat(Alteration.doesMoreThanAdd(table("id:int"), table("id:int"), "ALTER TABLE t DROP INDEX u", true))
                .isTrue();
    }

    @Test
    void noQuotedTextCountsAsAWord() {
        Random random = new Random(1);
        List<String> pieces = List.of("drop", " ", "''", "\\'", "\\\\", "\"", "`", "/*", "*/", "#", "\n");
        for (int round = 0; round < 300; round++) {
            String comment =
                    random.ints(8, 0, pieces.size()).mapToObj(pieces::get).collect(Collectors.joining());
            String sql = "ALTER TABLE t ADD n INT COMMENT '" + comment + "'";

            assertThat(Alteration.doesMoreThanAdd(null, table("id:int n:int"), sql, false))
                    .as(sql)
                    .isFalse();
            assertThat(Alteration.doesMoreThanAdd(null, table("id:int n:int"), sql + ", DROP m", false))
                    .as(sql)
                    .isTrue();
        }
    }
}
