package io.duckula.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.sandbox.Ports;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
    private final JdbcPlugin plugin = new JdbcPlugin();

    @ParameterizedTest
    @CsvSource({
        "url, jdbc:oracle:thin:me/hush@db, malformed",
        "url, jdbc:mysql://me:hush@db/shop, malformed",
        "createTables, hush, neither true nor false",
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

    @ParameterizedTest
    @CsvSource({"create_tables, maybe", "tls.Mode, none", "tls.key, k.pem", "pasword, x", "url, x"})
    void aFindingIsAboutItsOptionAsWritten(String key, String value) {
        Map<String, String> options = new HashMap<>(Map.of("url", "jdbc:postgresql://db/shop"));
        options.put(key, value);

        assertThat(plugin.validate(Options.of(options)))
                .extracting(finding -> finding.place().member())
                .containsExactly(key);
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:mysql://db?sslMode=trust",
        "jdbc:mysql://db?useSsl=true&trustServerCertificate=true",
        "jdbc:postgresql://db/x?sslmode=prefer"
    })
    void theUrlCannotSetAnAuthorityAside(String url) {
        assertThat(plugin.validate(Options.of(Map.of("url", url, "tls.ca", "ca.pem"))))
                .singleElement()
                .asString()
                .contains("driver's own TLS mode");
    }

    /** The addresses are literals, and nothing connects to them. */
    @ParameterizedTest
    @CsvSource({
        "jdbc:mysql://192.0.2.1:3306,, true",
        "jdbc:mysql://192.0.2.1, required, true",
        "jdbc:mysql://192.0.2.1, verify_ca, false",
        "jdbc:mysql://192.0.2.1?sslMode=verify-full,, false",
        "jdbc:mysql://[::1]:3306, disabled, false",
        "'jdbc:mysql:sequential://127.0.0.1:1,192.0.2.1:1',, true",
        "jdbc:postgresql://192.0.2.1/db,, true",
        "jdbc:postgresql://192.0.2.1/db?ssl=true,, false"
    })
    void warnsOfARemoteLinkThatIsNotVerified(String url, String mode, boolean warns) {
        Options options = Options.of(mode == null ? Map.of("url", url) : Map.of("url", url, "tls.mode", mode));

        assertThat(new JdbcSettings(options).tlsWarning().isPresent()).isEqualTo(warns);
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:mysql://HOST", "jdbc:mysql:sequential://HOST,HOST", "jdbc:postgresql://HOST/db"})
    void aClosedPortIsAnOutage(String url) {
        Options options = Options.of(Map.of("url", url.replace("HOST", Ports.HOST + ":" + Ports.free())));

        assertThat(plugin.check(options, List.of())).singleElement().matches(Finding::isOutage);
        assertThatThrownBy(() -> plugin.locate(options, List.of(), table -> null))
                .isInstanceOf(RetriableException.class);
    }
}
