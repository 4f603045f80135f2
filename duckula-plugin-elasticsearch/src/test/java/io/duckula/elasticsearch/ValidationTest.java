package io.duckula.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.change.Rule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValidationTest {
    private final ElasticsearchPlugin plugin = new ElasticsearchPlugin();

    private List<Finding> validate(String key, String value) {
        Map<String, String> options = new HashMap<>(Map.of("url", "http://127.0.0.1:9200"));
        options.put(key, value);
        return plugin.validate(Options.of(options));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "search:9200",
                "search",
                "https://a/es/, https://b",
                "http://[::1]:9200",
                "${env:URL}",
                "http://es_1:9200"
            })
    void acceptsUrls(String url) {
        assertThat(validate("url", url)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "url, http://me:hunter2@host, holds a login",
        "url, ftp://hunter2, malformed",
        "url, 'http://a,', malformed",
        "url, http://a:99999, malformed",
        "password, hunter2, Only one of user and password",
        "apikye, hunter2, no field apikye",
        "tls.ca, ca.pem, disagree",
        "tls.mode, hunter2, no such tls.mode",
        "tombstoneSeconds, 0, not a number",
        "properties.common.es.auto.create.index_join.a, tb:a|tb1:b, malformed",
        "properties.other, hunter2, no effect"
    })
    void explainsAFaultWithoutQuotingItsValue(String key, String value, String fragment) {
        assertThat(validate(key, value).toString()).contains(fragment).doesNotContain("hunter2");
        assertThat(validate(key, value))
                .extracting(finding -> finding.place().member())
                .containsExactly(key);
    }

    /** The address is a literal, and nothing connects to it. */
    @ParameterizedTest
    @CsvSource({
        "192.0.2.1, true",
        "'https://192.0.2.1,http://127.0.0.1', false",
        "'https://127.0.0.1,http://192.0.2.1', true"
    })
    void warnsOfAPlainRemoteLink(String url, boolean warns) {
        assertThat(new SearchSettings(Options.of(Map.of("url", url)))
                        .tlsWarning()
                        .isPresent())
                .isEqualTo(warns);
    }

    @ParameterizedTest
    @ValueSource(strings = {"id:secret", "aWQ6c2VjcmV0\n"})
    void anApiKeyMayBeGivenInEitherForm(String apiKey) {
        assertThat(new SearchSettings(Options.of(Map.of("apiKey", apiKey))).authorization())
                .isEqualTo("ApiKey aWQ6c2VjcmV0");
    }

    @Test
    void aRuleNeedsAnIndexThatCanExist() {
        assertThat(plugin.validateRule(Rule.of(Map.of("index", "orders", "copynum", "0"))))
                .isEmpty();
        assertThat(plugin.validateRule(Rule.of(Map.of())).toString()).contains("names no index");
        assertThat(plugin.validateRule(Rule.of(Map.of("index", "Orders"))).toString())
                .contains("lower-case");
        assertThat(plugin.validateRule(Rule.of(Map.of("index", "a*"))).toString())
                .contains("cannot have");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{db}", "{key}-{key}", "{shard}{key}", "{dbs}:{key}", "{table}:{key}"})
    void refusesTemplatesThatCouldNotKeepAJoinsIdsApart(String template) {
        assertThatThrownBy(() -> IdTemplate.parse(template, true)).isInstanceOf(FatalException.class);
    }

    @Test
    void readsTheJsonFormOfTheCreationProperty() {
        IndexDefinition blueprint = AutoCreation.ofProperty(
                "common.es.auto.create.index.a", "{'tb':'p','tb1':'c','rela1':'p_id','shardsNum':4}");

        assertThat(blueprint.children()).containsExactly("c:p_id");
        assertThat(blueprint.settings().get(IndexDefinition.SHARDS).asInt()).isEqualTo(4);
    }
}
