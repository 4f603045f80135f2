package io.duckula.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.Options;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
    private final JdbcPlugin plugin = new JdbcPlugin();

    @ParameterizedTest
    @CsvSource({
        "url, jdbc:oracle:thin:me/hush@db, malformed",
        "url, jdbc:mysql://me:hush@db/shop, malformed",
        "createTables, hush, 'true, false'",
        "activeActive, leader, two MySQLs",
        "tls.cert, hush, Set both",
        "pasword, hush, no option"
    })
    void refusesAnOptionWithoutQuotingIt(String key, String value, String expected) {
        Map<String, String> options = new HashMap<>(Map.of("url", "jdbc:postgresql://db/shop"));
        options.put(key, value);
        assertThat(plugin.validate(Options.of(options)))
                .singleElement()
                .asString()
                .contains(expected)
                .doesNotContain("hush");
    }

    @Test
    void leavesReferencesUnjudged() {
        assertThat(plugin.validate(Options.of(Map.of("url", "jdbc:mysql://${env:HOST}/shop"))))
                .isEmpty();
        assertThat(plugin.validate(Options.of(Map.of("url", "jdbc:mysql://db", "onNewColumn", "${env:X}"))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"*, '', d.t", "*, home, home.t", "all, home, home.all", "*.all, home, d.all", "copy.*, home, copy.t"})
    void routesATable(String dbtb, String defaultSchema, String expected) {
        Table table =
                Table.builder("d", "t").rule(Rule.of(Map.of("dbtb", dbtb))).build();
        assertThat(TargetName.of(table, defaultSchema)).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource({"dbtb, a.b.c", "dbtb, a.", "dbinstanceid, other"})
    void refusesARule(String item, String value) {
        assertThat(plugin.validateRule(Rule.of(Map.of(item, value))))
                .singleElement()
                .asString()
                .contains(item);
    }
}
