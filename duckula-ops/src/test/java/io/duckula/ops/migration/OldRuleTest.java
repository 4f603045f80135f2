package io.duckula.ops.migration;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class OldRuleTest {
    @Property(seed = "1", tries = 300)
    void anyNameAndValueSurviveBeingWrittenAsARule(
            @ForAll @CharRange(from = ' ', to = '~') @Chars({'表', '_'}) @StringLength(min = 1, max = 9) String table,
            @ForAll @CharRange(from = ' ', to = '~') @Chars({'表', '\n'}) String value) {
        Rules rules = Rules.parse(OldRule.exactly("d_", List.of("x", table), Map.of("other", value))
                .text());

        assertThat(rules.match("d_", table))
                .isNotNull()
                .extracting(rule -> rule.items().get("other"))
                .isEqualTo(value.strip());
        assertThat(rules.match("d_", table + "1")).isNull();
        assertThat(rules.match("d_1", table)).isNull();
    }

    @Test
    void onlyTheLastAlternativeKeepsItsShards() {
        Rules rules = Rules.parse(OldRule.text(OldRule.parse("d`a_|b_`{}", note -> {})));

        assertThat(Stream.of("a_", "a_1", "b_", "b_1").filter(table -> rules.match("d", table) != null))
                .containsExactly("a_", "b_", "b_1");
    }

    @Test
    void removedItemsAreDroppedWithANoteIfTheyWereSet() {
        List<String> notes = new ArrayList<>();

        List<OldRule> rules = OldRule.parse("d`t`{'topic':'a','ks':'k','esSetting':'','httpRela':'/x'}", notes::add);

        assertThat(OldRule.text(rules)).isEqualTo("d`t`{'topic':'a'}");
        assertThat(notes)
                .satisfiesExactly(
                        note -> assertThat(note).contains("ks is dropped"),
                        note -> assertThat(note).contains("httprela is dropped"));
    }

    @Test
    void knownTablesKeepTheirFirstColumnAsKey() {
        Map<TableName, String> columns = new LinkedHashMap<>();
        columns.put(new TableName("d", "order_1"), "buyer");
        columns.put(new TableName("d", "a"), "id");
        columns.put(new TableName("d", "b"), "id");
        columns.put(new TableName("d", "c"), "code");
        columns.put(new TableName("d", "named"), "id");
        List<String> notes = new ArrayList<>();

        List<OldRule> rules = new FirstColumns(columns)
                .spellOut(
                        OldRule.parse("d`order_`{}&d`named`{'splitKey':'x'}&d`*`{'splitkey':''}", notes::add),
                        "splitkey",
                        notes::add);

        assertThat(rules)
                .map(OldRule::text)
                .containsExactly(
                        "d`order_`{'splitkey':'buyer'}",
                        "d`named`{'splitkey':'x'}",
                        "d`c`{'splitkey':'code'}",
                        "d`a|b`{'splitkey':'id'}",
                        "d`*`{}");
        assertThat(notes).singleElement().asString().contains("d`* that the original has not seen");
    }
}
