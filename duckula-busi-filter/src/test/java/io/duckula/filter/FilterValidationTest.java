package io.duckula.filter;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.Finding;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterValidationTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            regex tenant a                        | 'regex' is unknown
            regular _ a                           | needs a column
            regular tenant (a                     | not a regular expression
            regular tenant (.*a){20}              | too many steps
            regular a ((((){999}){999}){999}){999} | too many steps
            opttype _ insert，upsert              | 'upsert' is unknown
            colname _ ,                           | list of columns
            mask phone stars:3                    | is unknown
            sql _ delete from t                   | not a query
            sql _ select 1; drop table t          | semicolon
            sql _ select 1 from t where a='@{id}' | inside quotes
            sql _ select 1 from t where a=?       | malformed placeholder
            sql _ select 1 from t where a=${id    | malformed placeholder
            sql _ select 1 from t where a='x      | never closed
            """)
    void refusesWhatCannotWork(String filter, String message) {
        assertThat(new FilterPlugin().validate(Filtering.options(filter)))
                .singleElement()
                .matches(finding -> finding.severity() == Finding.Severity.ERROR)
                .extracting(Finding::message)
                .asString()
                .contains(message);
    }

    @Test
    void bindsPlaceholdersOutsideQuotesAndComments() {
        assertThat(SqlCondition.parse("select 'it''s ?', `a?` -- isn't @{x}\nfrom t where a=@{a} and b=${ b };"))
                .isEqualTo(new SqlCondition(
                        "select 'it''s ?', `a?` -- isn't @{x}\nfrom t where a=? and b=?;", List.of("a", "b")));
    }

    @Property(tries = 500, seed = "2")
    void anyValueIsTakenOrRefusedWithACure(@ForAll("filters") String filter) {
        assertThat(new FilterPlugin().validate(Filtering.options(filter)))
                .allSatisfy(finding -> assertThat(finding.cure()).isNotBlank());
    }

    @Provide
    Arbitrary<String> filters() {
        return Arbitraries.of("sql _ select ", "regular a ", "mask a stars", "opttype _ ", "colname _ ")
                .flatMap(start -> Arbitraries.of(
                                "@{", "${", "}", "a", "'", "\"", "`", "\\", "--", " ", "/*", "*/", "#", "\n", ";", "(",
                                ")", "*", ":", "1", ",")
                        .list()
                        .ofMaxSize(10)
                        .map(parts -> start + String.join("", parts)));
    }
}
