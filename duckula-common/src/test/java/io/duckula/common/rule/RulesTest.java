package io.duckula.common.rule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.change.Rule;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RulesTest {
    @Property(seed = "1", tries = 200)
    void itemsAreSetInEveryRuleAndAllElseStays(@ForAll String startId) {
        Rules rules = Rules.parse("shop`order`dbtb`{'numDump':'5','topic':'a'}&d`t\\d`{'ddl':'yes'}")
                .withItems(Map.of("startid", "x" + startId, "numdump", ""));

        assertThat(rules.match("shop_x7Kp_00", "order_Ab12_013").items())
                .isEqualTo(Map.of("topic", "a", "startid", UserInput.trim("x" + startId)));
        assertThat(rules.match("d", "t1").items())
                .isEqualTo(Map.of("ddl", "true", "startid", UserInput.trim("x" + startId)));
        assertThat(rules.match("shop", "order")).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            test`user_info|user_addr`{}        ; test         ; user_addr      ; true
            test`user_info|user_addr`{}        ; test         ; user_info_old  ; false
            test`user`{}                       ; Test         ; user           ; false
            test`(?i)user|addr`{}              ; test         ; ADDR           ; true
            *`*`{}                             ; 库           ; 表             ; true
            *`*`{}                             ; mysql        ; user           ; false
            *`*`{}                             ; shop         ; __drds__systable__leadership__ ; false
            shop_`order_`{}                    ; shop_03      ; order_0012     ; true
            shop_`order_`{}                    ; shop_        ; order_         ; true
            shop_`order_`{}                    ; shop_1       ; order_item     ; false
            d`a_|b_`{}                         ; d            ; a_1            ; true
            d` a_ | b_ `{}                     ; d            ; b_2            ; true
            d`(a_|b_)log`{}                    ; d            ; a_1log         ; false
            d`[]_|(]x`{}                       ; d            ; (x             ; true
            d`[_|]`{}                          ; d            ; 0              ; false
            d`\\Qa_|b)\\E`{}                   ; d            ; a_|b)          ; true
            d`(?!tmp_).*`{}                    ; d            ; tmp_1          ; false
            d`.*(?<!_old)`{}                   ; d            ; orders         ; true
            [ab]x`t`{}                         ; ax           ; t              ; true
            shop`order|item`dbtb`{}            ; shop_x7Kp_00 ; order_Ab12_013 ; true
            shop`order`dbtb`{}                 ; shop         ; order          ; false
            shop`order`DB`{}                   ; shop_x7Kp_00 ; order_Ab12     ; true
            shop`order`db`{}                   ; shop_x7Kp_00 ; order_Ab12_01  ; false
            shop`order`no`{}                   ; shop_x7Kp_00 ; order          ; true
            """)
    void matchesWholeNames(String rules, String database, String table, boolean matches) {
        assertThat(Rules.parse(rules).match(database, table) != null).isEqualTo(matches);
    }

    @Test
    void givesTheSameInstanceOfTheFirstMatchingRule() {
        Rules rules = Rules.parse("\n shop ` orders ` {'topic':'a'}\r\n&\u00a0shop`*`{\"Topic\": \"b\",} &\n");

        assertThat(rules.match("shop", "orders")).isSameAs(rules.all().get(0));
        assertThat(rules.match("shop", "items")).isSameAs(rules.all().get(1));
        assertThat(rules.all()).extracting(rule -> rule.item("topic")).containsExactly("a", "b");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "shop`a|订单`{'topic':'x','splitkey':'id,no'}&d`t`{}",
                "shop｀a｜订单｀｛‘topic’：“x”，split_key：’id，no‘｝＆d｀t｀｛｝",
                "'shop`a|订单`{'Topic':' x ',\u00a0'splitKey':'id,no'}&d`t`{}'",
                "\"shop\"`a|订\u200b单`{'topic':'x','splitkey':'id,no'} && d`t`{}",
                "# 订单\r\n& shop`a|\r\n  订单`{'topic':'x','splitkey':'id,no'} # by number\r\nd`t`{}\r\n# the end"
            })
    void readsRulesAsPeopleTypeThem(String text) {
        Rules rules = Rules.parse(text);

        assertThat(rules.match("shop", "订单").items()).isEqualTo(Map.of("topic", "x", "splitkey", "id,no"));
        assertThat(rules.match("d", "t")).isSameAs(rules.all().get(1));
    }

    @Test
    void refusesALineThatWouldBecomePartOfAPattern() {
        assertThatThrownBy(() -> Rules.parse("// orders\nshop`orders`{}"))
                .hasMessageContaining("no backtick after its database");
    }

    @Test
    void takesTheLongestRulesAndRefusesOneCharacterMore() {
        String name = "a".repeat(250_000 - "d``{}".length());

        assertThat(Rules.parse("d`" + name + "`{}").match("d", name)).isNotNull();
        assertThatThrownBy(() -> Rules.parse("d`a" + name + "`{}")).hasMessageContaining("longer than 250000");
    }

    @Test
    void takesThousandsOfOrdinaryRules() {
        Rules rules = Rules.parse(IntStream.range(0, 2000)
                .mapToObj(".*`.*_log%d|.*_old%1$d`{}"::formatted)
                .collect(Collectors.joining("&")));

        assertThat(rules.match("d".repeat(64), "t".repeat(56) + "_old1999"))
                .isSameAs(rules.all().get(1999));
    }

    @Test
    void limitsTheStepsOfAllRulesTogether() {
        String costly = "d`xy.*a.*a.*z`{}&";
        String name = "xy" + "a".repeat(60);

        assertThat(Rules.parse(costly).match("d", name)).isNull();
        assertThatThrownBy(() -> Rules.parse(costly.repeat(50)).match("d", name))
                .hasMessageContaining("too many steps");
    }

    @Test
    void knowsWhichDatabasesCannotMatch() {
        Rules rules = Rules.parse("shop_`a`{}&my.*`b`{}");

        assertThat(Stream.of("shop_1", "myshop", "mysql", "other").filter(rules::mayMatchDatabase))
                .containsExactly("shop_1", "myshop");
        assertThat(Rules.parse(" \n").all()).isEmpty();
    }

    @Test
    void readsItemsAsText() {
        Rule rule = Rules.parse("a`b`{}&d`t`{partitions:3,'colName':'a&`b`','ddl':'Yes','versioning':false,'key':null,"
                        + "'filter':[{'field':'age','ruleValue':'}]'}]}")
                .match("d", "t");

        assertThat(rule.items())
                .isEqualTo(Map.of(
                        "partitions", "3",
                        "colname", "a&`b`",
                        "ddl", "true",
                        "versioning", "off",
                        "filter", "[{'field':'age','ruleValue':'}]'}]"));
    }

    @Test
    void readsTheJsonFormWithItsExpandedPatterns() {
        Rules rules = Rules.parse("""
                [{"dbPattern":"^shop$","tbPattern":"^order_[0-9]*$","drds":"","topic":"orders","key":""},
                 {"dbPattern":"^d_[0-9a-zA-Z]{4}_[0-9]{2,}$","tbPattern":"^t$","drds":"no"}]""");

        assertThat(rules.match("shop", "order_7").items()).isEqualTo(Map.of("topic", "orders"));
        assertThat(rules.match("d_abcd_01", "t")).isSameAs(rules.all().get(1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            shop.orders                   ; Rule 1 has no backtick after its database, at the end
            a`b`{}&shop`orders            ; Rule 2 has no backtick and items after its table
            a`b`                          ; Rule 1 has no items in braces
            a`b`db`x`{}                   ; Rule 1 has no items in braces, at character 8
            a`b`{} c`d`{}                 ; Rule 1 goes on after its items, at character 8
            a`b`both`{}                   ; unknown DRDS part 'both'
            a``{}                         ; table pattern of rule 1 (a`) is empty
            a`*_log`{}                    ; table pattern of rule 1 (a`*_log) is not a regular expression
            a`b`{'topic':'x'              ; Rule 1 has malformed items
            a`b`{}&a`c`{'topic':x}        ; Rule 2 has malformed items, at character 2
            a`b`{'topci':'x'}             ; Did you mean 'topic'?
            a`b`{'topic':'x','TOPIC':'y'} ; has the item 'topic' twice
            a`b`{'key':['a','b']}         ; has a list or an object as its item 'key'
            a`b`{'ddl':'maybe'}           ; Write true or false
            a`b,c`{}                      ; Write | between names
            a`order%`{}                   ; Write .* for any text
            a`b`{} # & c`d`{}             ; a comment with a backtick
            [{'dbPattern':'a'}]           ; Rule 1 lacks dbPattern or tbPattern
            """)
    void explainsWhatIsWrong(String rules, String message) {
        assertThatThrownBy(() -> Rules.parse(rules))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(.*a){20}", "((x+)+)+\\1y", "((((){999}){999}){999}){999}"})
    void refusesPatternsThatExplode(String pattern) {
        assertThatThrownBy(() -> Rules.parse("d`" + pattern + "`{}")).hasMessageContaining("too many steps");
    }

    @Test
    void givesUpOnANameThatMakesAPatternExplode() {
        Rules rules = Rules.parse("d`xy(.*a){20}`{}");

        assertThatThrownBy(() -> rules.match("d", "xy" + "a".repeat(60) + "b")).hasMessageContaining("too many steps");
    }

    @Property(seed = "1", tries = 2000)
    void anyTextIsReadOrExplained(@ForAll("ruleLike") String text) {
        try {
            assertThat(Rules.parse(text)).isEqualTo(Rules.parse(" " + text + "\n"));
        } catch (InvalidInputException e) {
            assertThat(e.problem()).containsIgnoringCase("rule");
        }
    }

    @Property(seed = "2", tries = 3000)
    void aPatternWithoutSuffixesMeansWhatItDoesInJava(@ForAll("expressions") String expression) {
        Rules rules = Rules.parse("d`" + expression + "`{}");

        for (String name : List.of("a", "b", "A", "ab", "ba", "aab", "|", ")", "(", "a|", "]")) {
            assertThat(rules.match("d", name) != null).as(name).isEqualTo(name.matches(expression));
        }
    }

    @Provide
    Arbitrary<String> ruleLike() {
        return joined(
                "a`b`",
                "a",
                "`",
                "&",
                "{",
                "}",
                "{}",
                "'topic'",
                ":",
                "'x'",
                ",",
                "[",
                "]",
                "(",
                ")",
                "*",
                "\\",
                "db",
                "_",
                "|",
                "'filter':[",
                "\\Q");
    }

    @Provide
    Arbitrary<String> expressions() {
        return joined("a", "b", "|", "(", ")", "(a|b)", "[", "]", "^", "+", "?", "\\", "(?i)", "(?:", "(?!", "\\Q|\\E")
                .filter(RulesTest::compiles);
    }

    private static Arbitrary<String> joined(String... pieces) {
        return Arbitraries.of(pieces).list().ofMinSize(1).ofMaxSize(9).map(list -> String.join("", list));
    }

    private static boolean compiles(String expression) {
        try {
            return Pattern.compile(expression) != null;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            shop`orders; shop`orders; true
            shop`*; shop`orders; true
            shop`orders|items; shop`orders|users; true
            *`*; shop`*; true
            shop`orders; shop`*; false
            shop`orders; *`orders; false
            shop`orders; shop`ord.*; false
            shop`items; shop`users; false
            """)
    void aLaterRuleIsShadowedUnlessItIsMeantForTheRest(String first, String second, boolean shadowed) {
        Rules rules = Rules.parse(first + "`{'topic':'a'} & " + second + "`{'topic':'b'}");

        assertThat(rules.shadowedBy(rules.all().get(0), "shop", "orders") != null)
                .isEqualTo(shadowed);
    }

    @Test
    void oneShardOrOneKeyMayBeSetApart() {
        Rules shards = Rules.parse("shop`o_01`{'topic':'a'} & shop`o_[0-9]{2}`{'topic':'b'}");
        Rules keys = Rules.parse("shop`a`{'topic':'t','splitkey':'k'} & shop`a|b`{'topic':'t'}");

        assertThat(shards.shadowedBy(shards.all().get(0), "shop", "o_01")).isNull();
        assertThat(keys.shadowedBy(keys.all().get(0), "shop", "a")).isNull();
    }
}
