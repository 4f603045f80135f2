package io.duckula.ops.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.YamlTree;
import io.duckula.plugin.InvalidInputException;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class RequestParsingTest {
    private static final SpecKey KEY = new SpecKey(Kind.MIDDLEWARE, "m");
    private static final String SEALED = "${encrypted:1.0123abcd.AAAA}";

    @Property(seed = "7", tries = 300)
    void aQueryGivesBackWhatWasEncoded(@ForAll @StringLength(max = 20) String value) {
        assertThat(Call.query("key=" + URLEncoder.encode(value, UTF_8), Set.of("key")))
                .isEqualTo(Map.of("key", value));
    }

    @Property(seed = "7", tries = 300)
    void aTextInJsonReachesTheSpecUnchanged(@ForAll @StringLength(max = 20) String remark) {
        String body = ApiJson.MAPPER.createObjectNode().put("remark", remark).toString();

        assertThat(members(body, Map.of())).containsEntry("remark", remark);
    }

    @Property(seed = "7", tries = 2000)
    void anyBodyIsReadOrExplained(
            @ForAll
                    @StringLength(max = 12)
                    @Chars({'{', '}', '[', ']', '"', ':', ',', ' ', '\n', 'a', '1', '-', '*', '\\'})
                    String body) {
        try {
            assertThat(members(body, Map.of())).containsEntry("id", "m");
        } catch (InvalidInputException explained) {
            assertThat(explained.cure()).isNotBlank();
        }
    }

    @Test
    void keepsSecretsThatAreLeftOutInAnySpelling() {
        Map<String, Object> stored = Map.of(
                "password",
                SEALED,
                "apiKey",
                "${env:KEY}",
                "url",
                "${env:URL}",
                "properties",
                Map.of("sasl.jaas.config", SEALED),
                "jump",
                Map.of("password", SEALED));

        assertThat(members("{API_KEY: new, Properties: {acks: all}}", stored))
                .isEqualTo(Map.of(
                        "kind",
                        "middleware",
                        "id",
                        "m",
                        "password",
                        SEALED,
                        "API_KEY",
                        "new",
                        "Properties",
                        Map.of("acks", "all", "sasl.jaas.config", SEALED)));
        assertThat(members("{properties: {sasl: {jaas.config: new}}}", stored).get("properties"))
                .hasToString("{sasl={jaas.config=new}}");
    }

    private static Map<String, Object> members(String body, Map<String, Object> stored) {
        return YamlTree.read("made", new SpecBody(body).toYaml(KEY, new SpecDocument(KEY, stored)));
    }
}
