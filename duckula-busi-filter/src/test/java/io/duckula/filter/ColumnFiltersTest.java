package io.duckula.filter;

import static io.duckula.filter.Filtering.USERS;
import static io.duckula.filter.Filtering.change;
import static io.duckula.filter.Filtering.row;
import static io.duckula.plugin.change.Operation.DELETE;
import static io.duckula.plugin.change.Operation.INSERT;
import static io.duckula.plugin.change.Operation.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnFiltersTest {
    private static final Row USER = row("acme", "1", "7", "13812345678");

    @Test
    void keepsTheListedColumnsWithKeyAndRoutingAndStillJudgesTheOthers() {
        Filtering filters = new Filtering("colname _ PHONE, gone", "regular tenant acme");

        assertThat(filters.show(DELETE, USER, null)).containsExactly("DELETE [1, 7, 13812345678]");
        assertThat(filters.run(change(INSERT, null, USER)).get(0).table().key()).containsExactly(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stars:3,4 | 13812345678 | 138****5678
            stars:3,4 | 1234567     | *******
            stars:1,1 | 😀张😀三     | 😀**三
            stars     | abc         | ***
            hash      | abc         | e84bac9c08d7281cb92acd265b68d214706a69e15ce1b61c623cf8108711fafa
            none      | abc         | abc
            sha256    | abc         | ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
            clear     | abc         |
            hash      |             |
            """)
    void masksEveryImage(String mask, String value, String masked) {
        Row row = row("acme", "1", "7", value);
        String shown = " [acme, 1, 7, " + masked + "]";

        assertThat(new Filtering("mask phone " + mask).show(UPDATE, row, row))
                .containsExactly("UPDATE" + shown + shown);
    }

    @Test
    void exactValuesAreForwardedUnlessTheyAreMaskedOrHidden() {
        Change update = new Filtering("mask phone stars", "colname _ phone")
                .run(change(UPDATE, new Exact(USER), new Exact(row("acme", "1", "7", "13900000000"))))
                .get(0);
        Row bare = new Filtering("sql _ select @{id}")
                .run(change(DELETE, new Exact(USER), null))
                .get(0)
                .row();

        assertThat(update.row().exactLiteral(1)).isEqualTo("exact 2");
        assertThat(update.row().labelNumber(1)).isEqualTo(102);
        assertThat(update.row().exactLiteral(2)).isNull();
        assertThat(update.row().bytes(2)).asString().isEqualTo("***********");
        assertThat(update.row().sameValue(2, update.before())).isTrue();
        assertThat(bare.exactLiteral(3)).isNull();
        assertThatIllegalStateException().isThrownBy(() -> bare.bytes(3));
    }

    @ParameterizedTest
    @CsvSource({"mask id clear, says where its row is", "mask parent clear, says where", "mask tel hash, does not have"
    })
    void aMaskThatCannotHoldStopsTheJob(String filter, String message) {
        assertThatThrownBy(() -> new Filtering(filter).show(INSERT, null, USER))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining(message);
    }

    /** A row that knows more than its text, as one from the binlog does. */
    private record Exact(Row text) implements Row {
        @Override
        public Table table() {
            return USERS;
        }

        @Override
        public boolean isPresent(int column) {
            return true;
        }

        @Override
        public boolean hasValue(int column) {
            return true;
        }

        @Override
        public void writeText(int column, ByteSink sink) {
            text.writeText(column, sink);
        }

        @Override
        public String exactLiteral(int column) {
            return "exact " + column;
        }

        @Override
        public long labelNumber(int column) {
            return 100 + column;
        }
    }
}
