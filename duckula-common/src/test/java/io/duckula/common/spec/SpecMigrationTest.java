package io.duckula.common.spec;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class SpecMigrationTest {
    private static Map<String, Object> migrate(Kind kind, Map<String, Object> members) {
        return SpecMigration.fromFormat1(new SpecDocument(new SpecKey(kind, "x"), members))
                .members();
    }

    @Test
    void anInstanceStaysInTheZoneThatItHad() {
        assertThat(migrate(Kind.INSTANCE, Map.of("user", "u"))).isEqualTo(Map.of("user", "u", "timeZone", "UTC"));
        assertThat(migrate(Kind.INSTANCE, Map.of("timeZone", "Asia/Shanghai")))
                .isEqualTo(Map.of("timeZone", "Asia/Shanghai"));
    }

    @Property(seed = "14", tries = 100)
    void theMaskHashIsRenamedInEachFormAndNothingElseIs(@ForAll("kinds") String kind, @ForAll("values") String value) {
        String expected = kind.equalsIgnoreCase("mask") && value.equalsIgnoreCase("hash") ? "sha256" : value;
        List<Function<String, Map<String, Object>>> forms = List.of(
                text -> Map.of(
                        "filters",
                        List.of(Map.of("table", "hash.mask", "kind", kind, "column", "hash", "value", text))),
                text -> Map.of(
                        "filters",
                        "duckula.busi.filter.a.b.hash." + kind + " = " + text + "\r\nduckula.busi.filter.a.b.c." + kind
                                + ".2=" + text),
                text -> Map.of(
                        "rules",
                        "a`b`{'topic':'hash','filter':[{'field':'mask','rule':'" + kind + "','ruleValue':'" + text
                                + "'}]}"),
                text -> Map.of(
                        "rules",
                        "[{\"filter\":\"[{\\\"ruleValue\\\":\\\"" + text + "\\\",\\\"rule\\\":\\\"" + kind
                                + "\\\"}]\"}]"));

        assertThat(forms)
                .allSatisfy(form ->
                        assertThat(migrate(Kind.TASK, form.apply(value))).isEqualTo(form.apply(expected)));
    }

    @Provide
    Arbitrary<String> kinds() {
        return Arbitraries.of("mask", "Mask", "regular", "colname");
    }

    @Provide
    Arbitrary<String> values() {
        return Arbitraries.of("hash", "HASH", "stars", "hashes", "clear");
    }

    @Test
    void aLinkIsVerifiedAsItWas() {
        Map<String, String> required = Map.of("mode", "REQUIRED");

        assertThat(migrate(Kind.MIDDLEWARE, Map.of("type", "redis", "tls", required)))
                .containsEntry("tls", Map.of("mode", "verify_ca"));
        assertThat(migrate(Kind.MIDDLEWARE, Map.of("type", "kafka", "tls.mode", "required")))
                .containsEntry("tls.mode", "verify_ca");
        assertThat(migrate(Kind.MIDDLEWARE, Map.of("type", "jdbc", "tls", required)))
                .containsEntry("tls", required);
        assertThat(migrate(Kind.INSTANCE, Map.of("tls", Map.of("mode", "disabled", "ca", "/ca.pem"))))
                .containsEntry("tls", Map.of("mode", "disabled"));
    }
}
