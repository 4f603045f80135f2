package io.duckula.common.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import io.duckula.common.rule.Rules;
import io.duckula.common.text.PropertiesFile;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.change.Rule;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilterFormsTest {
    @Test
    void readsEveryLineOfPropertiesInOrder() {
        List<Filter> filters = FilterProperties.parse("""
                \uFEFF# tenants\r
                duckula.busi.filter.shop.invoice.tenant.regular = acme \r
                duckula.busi.filter.shop.invoice.tenant.regular=\\\\w+
                duckula.busi.filter.shop.item._.sql.2=select 1 from shop.invoice \\
                    where id=${invoice_id}
                """);

        assertThat(filters)
                .extracting(Filter::table, Filter::kind, Filter::column, Filter::value)
                .containsExactly(
                        tuple("shop.invoice", "regular", "tenant", "acme"),
                        tuple("shop.invoice", "regular", "tenant", "\\w+"),
                        tuple("shop.item", "sql", "", "select 1 from shop.invoice where id=${invoice_id}"));
    }

    @Test
    void namesAreExactInDuckula2AndPatternsInDuckula3() {
        List<Filter> filters = FilterProperties.parse("""
                duckula.busi.filter.a$b.order_._.colname=x
                common.binlog.alone.filter.shop.order_.no.x.regular=1
                common.binlog.alone.filter.shop.order.dbtb._.opttype=insert
                """);

        assertThat(filters.get(0).pattern().matches("a$b", "order_")).isTrue();
        assertThat(filters.get(0).pattern().matches("a$b", "order_1")).isFalse();
        assertThat(filters.get(1).pattern().matches("shop", "order_1")).isTrue();
        assertThat(filters.get(1).pattern().matches("shop_x7kp_00", "order_1")).isTrue();
        assertThat(filters.get(2).pattern().matches("shop_x7kp_00", "order_ab12_03"))
                .isTrue();
    }

    @Test
    void aFileMayHaveGbkInCommentsButNotInAFilter(@TempDir Path folder) throws IOException {
        Charset gbk = Charset.forName("GBK");
        String text = "# 过滤\r\nduckula.busi.filter.shop.a.city.regular=x\r\n";
        Path file = Files.writeString(folder.resolve("f.properties"), text, gbk);
        assertThat(FilterProperties.of(PropertiesFile.readOriginal(file)))
                .containsExactly(Filter.of("shop.a", "regular", "city", "x"));

        Files.writeString(file, text + "duckula.busi.filter.shop.订单.city.regular=x", gbk);
        assertThatThrownBy(() -> FilterProperties.of(PropertiesFile.readOriginal(file)))
                .hasMessageContainingAll("f.properties:3: ", "Save the file as UTF-8");
    }

    @Test
    void refusesAKeyThatItWouldHaveToPassOver() {
        assertThatThrownBy(() -> FilterProperties.parse("duckula.busi.filter.shop.invoice.regular=acme"))
                .hasMessageContaining("is not the key of a filter");
    }

    @Test
    void readsARulesItemAsAnArrayOrAsAStringThatHoldsOne() {
        String array = "[{'field':'age','index':0,'rule':'regular','ruleValue':15}]";

        assertThat(List.of(array, '"' + array + '"'))
                .allSatisfy(item -> assertThat(RuleFilters.of(
                                Rules.parse("a`b`{'filter':" + item + "}").match("a", "b")))
                        .containsExactly(Filter.of("*.*", "regular", "age", "15")));
    }

    @Property(tries = 500, seed = "3")
    void anyTextIsReadOrRefusedAsBadInput(@ForAll("texts") String text) {
        assertThat(new Throwable[] {
                    catchThrowable(() -> FilterProperties.parse(text)),
                    catchThrowable(() -> RuleFilters.of(Rule.of(Map.of("filter", text))))
                })
                .allMatch(failure -> failure == null || failure instanceof InvalidInputException);
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of(("duckula.busi.filter.a.b. common.binlog.alone.filter.(.b. _. no. sql = \\ \\u \n"
                                + " [ ] { } [{'rule':'a', 'ruleValue': 1 , null ` &")
                        .split(" "))
                .list()
                .ofMaxSize(8)
                .map(parts -> String.join("", parts));
    }
}
