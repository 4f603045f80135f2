package io.duckula.common.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.Options;
import io.duckula.plugin.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {
    private static final List<String> NAMES = List.of("url", "apiKey", "tls.mode", "tls.ca", "properties");

    @ParameterizedTest
    @CsvSource({
        "uri, url",
        "apiKye, apiKey",
        "tls.mod, tls.mode",
        "host,",
        "prop, properties",
        "propertis.acks, properties"
    })
    void findsTheNearestName(String typed, String nearest) {
        assertThat(Spelling.nearest(typed, NAMES)).isEqualTo(nearest);
    }

    @Test
    void takesOneOtherSpellingOfEachOption() {
        Map<String, String> written = new LinkedHashMap<>();
        for (String key : List.of("URL", "url", "ＡＰＩ_k\u200bey", "api-key", "properties.useSSL")) {
            written.put(key, "value of " + key);
        }

        Options options = Options.of(written).spelledAs(NAMES);

        assertThat(options.keys()).containsExactly("URL", "url", "apiKey", "api-key", "properties.useSSL");
        assertThat(options.get("url")).isEqualTo("value of url");
    }
}
