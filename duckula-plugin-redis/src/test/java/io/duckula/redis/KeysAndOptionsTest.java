package io.duckula.redis;

import static io.duckula.redis.Fixtures.map;
import static io.duckula.redis.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Options;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.HostAndPort;

class KeysAndOptionsTest {
    private final RedisPlugin plugin = new RedisPlugin();

    @Property(seed = "1", tries = 300)
    void aCompositeKeyGivesBackItsParts(
            @ForAll @Chars({':', '\\', 'a'}) @StringLength(max = 4) String first,
            @ForAll @Chars({':', '\\', 'a'}) @StringLength(max = 4) String second) {
        Table table = table("splitkey", "id, name", "key", "p:%s:s");
        TableKeys keys = new TableKeys(table, "");
        Row row = keys.rowOf(keys.keyOf(Row.of(table, first, second)));
        assertThat(List.of(row.text(0), row.text(1))).containsExactly(first, second);
    }

    @Property(seed = "1", tries = 300)
    void aTemplatesKeyGivesBackItsValues(
            @ForAll @Chars({':', '\\', '-', '{', 'a'}) @StringLength(max = 4) String first,
            @ForAll @Chars({':', '\\', '-', '%', 's'}) @StringLength(max = 4) String second) {
        Table table = table("key", "p:{row.name}-{row.id}:s");
        TableKeys keys = new TableKeys(table, "");

        Row row = keys.rowOf(keys.keyOf(Row.of(table, first, second)));

        assertThat(List.of(row.text(0), row.text(1))).containsExactly(first, second);
    }

    @Property(seed = "1", tries = 300)
    void anyUrlIsReadOrRefused(
            @ForAll @Chars({':', '/', '#', ',', '[', ']', 'h', '9'}) @StringLength(max = 12) String rest) {
        assertThat(plugin.validate(Options.of(map("url", "redis-sentinel://" + rest))))
                .allMatch(finding -> finding.message().contains("malformed"));
    }

    @Test
    void readsSentinels() {
        assertThat(RedisUrl.parse("rediss-sentinel://a,[::1]:7/2#main"))
                .isEqualTo(
                        new RedisUrl(List.of(new HostAndPort("a", 26379), new HostAndPort("::1", 7)), "main", 2, true));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"h:1", "redis://:secret@h:port", "redis://h:99999", "redis://a,b", "redis-sentinel://secret"})
    void refusesAUrlWithoutQuotingIt(String url) {
        assertThat(plugin.validate(Options.of(map("url", url))))
                .singleElement()
                .asString()
                .startsWith("ERROR")
                .doesNotContain("secret");
    }

    @Test
    void leavesReferencesUnjudgedAndNamesUnknownOptions() {
        assertThat(plugin.validate(Options.of(map("url", "${env:URL}", "pasword", "x"))))
                .singleElement()
                .asString()
                .contains("'pasword'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"key=user", "key=%s%s", "type=list", "topic=t", "redisurl=standalone|h:1"})
    void refusesARule(String item) {
        assertThat(plugin.validateRule(Rule.of(map(item.split("="))))).hasSize(1);
    }

    @Test
    void refusesAKeylessTableOnlyWhereRowsNeedKeys() {
        assertThatThrownBy(
                        () -> new TableKeys(table().toBuilder().key(List.of()).build(), ""))
                .hasMessageContaining("d.t has no key");
        assertThat(new TableKeys(
                                table("type", "stream").toBuilder()
                                        .key(List.of())
                                        .build(),
                                "")
                        .prefix())
                .isEqualTo("d:t");
    }

    @Test
    void aLocationHoldsWhatIsConstantInTheKeys() {
        List<Location> locations = plugin.locate(
                Options.of(map()),
                List.of(
                        table(),
                        table("key", "user:%s:x", "splitkey", "name,id"),
                        table("type", "stream"),
                        table("splitkey", "none")),
                table -> null);

        assertThat(locations)
                .extracting(location -> location == null ? null : location.area() + location.key())
                .containsExactly("the Redis keys d:t:%s[0]", "the Redis keys user:%s:x[1, 0]", null, null);
    }

    @ParameterizedTest
    @ValueSource(strings = {"timeout_ms=x", "sentinelUser=me", "tls.mode=required", "tls.key=k", "pasword=x", "url=x"})
    void aFindingIsAboutItsOptionAsWritten(String option) {
        String[] pair = option.split("=");

        assertThat(plugin.validate(Options.of(map("url", "redis://h", pair[0], pair[1]))))
                .extracting(finding -> finding.place().member())
                .containsExactly(pair[0]);
    }

    /** The address is a literal, and nothing connects to it. */
    @ParameterizedTest
    @CsvSource({"redis://192.0.2.1, true", "rediss://192.0.2.1, false", "redis://127.0.0.1, false"})
    void warnsOfAPlainRemoteLink(String url, boolean warns) {
        RedisSettings settings = new RedisSettings(Options.of(map("url", url)));

        assertThat(settings.tlsWarning(settings.url().hosts()).isPresent()).isEqualTo(warns);
    }

    @Test
    void aServerBefore5IsRefused() {
        assertThatThrownBy(() -> new ServerInfo("cache:6379", Map.of("redis_version", "4.0.14")))
                .isInstanceOf(FatalException.class)
                .hasMessageContainingAll("4.0.14", "5.0");
        assertThat(new ServerInfo("cache:6379", Map.of("redis_version", "10.0.1")).findings())
                .isEmpty();
    }

    @Test
    void takesALoginFromTheUrlUnlessItIsGivenTwice() {
        assertThat(plugin.validate(Options.of(map("url", "redis://ann:secret@h"))))
                .isEmpty();
        assertThat(plugin.validate(Options.of(map("url", "redis://:secret@h", "password", "other"))))
                .singleElement()
                .asString()
                .contains("Keep one")
                .doesNotContain("secret");
    }
}
