package io.duckula.common.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.secret.Secrets;
import io.duckula.plugin.Finding;
import io.duckula.tls.TlsMode;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpecParserTest {
    private static final Secrets SECRETS =
            new Secrets(Map.of("DUCKULA_SECRET_KEY", "k".repeat(32), "PW", "from-env"), Path.of("unused"));
    private static final String INSTANCE = "kind: instance\nid: shop\nhost: db\nuser: me\n";
    private static final String TASK = "kind: task\nid: t\ninstance: shop\nmiddleware: bus\n";

    @Test
    void givesAnInstanceItsDefaults() {
        ConnectionSettings settings = one(InstanceSpec.class, INSTANCE).settings();

        assertThat(settings.hosts()).hasToString("[db:3306]");
        assertThat(settings.password().get()).isEmpty();
        assertThat(settings.zone()).isEqualTo(ZoneOffset.UTC);
        assertThat(settings.tls().mode()).isEqualTo(TlsMode.PREFERRED);
    }

    @Test
    void storesABusinessPluginsSecretEncryptedAndReadsItBack() {
        SpecParser parser = new SpecParser(SECRETS);
        parser.read("in.yaml", TASK + "rules: a`b`{}\nplugins: [first, {name: Second, token: hunter2}]");
        SpecDocument stored = parser.drafts().get(0).document();

        List<PluginChoice> plugins = ((TaskSpec) stored.read(SECRETS).spec()).plugins();

        assertThat(stored.toYaml()).doesNotContain("hunter2");
        assertThat(plugins).extracting(PluginChoice::name).containsExactly("first", "second");
        assertThat(plugins.get(1).options().get("token")).isEqualTo("hunter2");
    }

    @Test
    void readsAnInstanceInAnySpelling() {
        ConnectionSettings settings = one(InstanceSpec.class, """
                        ---
                        # nothing here
                        ---
                        KIND : Instance
                        Id: " 订单库 "
                        hosts: [a, 'b:3307', '[::1]:3308', '::1']
                        port: '3310'
                        user: me   # a comment
                        password: ${env:PW}
                        time_zone: asia/shanghai
                        TLS: {Mode: verify-identity, CA: /ca.pem}
                        ---
                        """).settings();

        assertThat(settings.hosts()).hasToString("[a:3310, b:3307, [::1]:3308, [::1]:3310]");
        assertThat(settings.password().get()).isEqualTo("from-env");
        assertThat(settings.zone()).isEqualTo(ZoneId.of("Asia/Shanghai"));
        assertThat(settings.tls())
                .isEqualTo(new ConnectionSettings.Tls(TlsMode.VERIFY_IDENTITY, Path.of("/ca.pem"), null, null));
        assertThat(one(InstanceSpec.class, INSTANCE + "timeZone: +8:00").timeZone())
                .isEqualTo(ZoneOffset.ofHours(8));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0123", "no", "null", "~", "1e3", "0x1F", "1_000", "12:30", "2020-01-01", "密码", "a#b", "="})
    void keepsAPasswordAsItsText(String password) {
        InstanceSpec instance = one(InstanceSpec.class, INSTANCE + "password: " + password);

        assertThat(instance.settings().password().get()).isEqualTo(password);
    }

    @Test
    void flattensAMiddlewareAndKeepsTheCaseOfClientProperties() {
        MiddlewareSpec middleware = one(MiddlewareSpec.class, """
                kind: middleware
                id: bus
                Type: Kafka
                URL: [a:9092, b:9092]
                Password: hunter2
                TLS: {CA: /ca.pem}
                batchRows: 010
                Properties: {useSSL: no, linger: {ms: 5}}
                """);

        assertThat(middleware.type()).isEqualTo("kafka");
        assertThat(middleware.options().keys().stream()
                        .map(key -> key + "=" + middleware.options().get(key)))
                .containsExactly(
                        "url=a:9092,b:9092",
                        "password=hunter2",
                        "tls.ca=/ca.pem",
                        "batchRows=010",
                        "properties.useSSL=no",
                        "properties.linger.ms=5");
        assertThat(middleware.toString()).doesNotContain("hunter2");
    }

    @Test
    void readsTasksAndOfflineJobs() {
        TaskSpec plain = one(TaskSpec.class, TASK + "rules: >\n  a`b`{}\n  & c`d`{}\nserializer: Protobuff3");
        TaskSpec full = one(
                TaskSpec.class,
                TASK
                        + "rules:\n- a`b`{}\n- c`d`{}\nserializer: {name: json, pretty: no}\nserverId: 4294967295\nfrom: b.01:4");
        OfflineSpec offline =
                one(OfflineSpec.class, "{kind: offline, id: o, task: t, files: [/a, /b.gz], until: null}");

        assertThat(plain)
                .isEqualTo(new TaskSpec(
                        "t",
                        "shop",
                        "bus",
                        full.rules(),
                        "now",
                        SerializerChoice.DEFAULT,
                        null,
                        null,
                        null,
                        List.of(),
                        List.of(),
                        false,
                        false,
                        null,
                        SyncPolicy.DEFAULT,
                        false,
                        Placement.ANYWHERE,
                        null));
        assertThat(full.serializer().options().get("pretty")).isEqualTo("no");
        assertThat(full.serverId()).isEqualTo(4294967295L);
        assertThat(full.from()).isEqualTo("b.01:4");
        assertThat(full.references()).hasToString("[instance/shop, middleware/bus]");
        assertThat(offline)
                .isEqualTo(new OfflineSpec(
                        "o",
                        "t",
                        List.of(Path.of("/a"), Path.of("/b.gz")),
                        null,
                        null,
                        null,
                        null,
                        Placement.ANYWHERE));
    }

    @Test
    void reportsEveryFaultWithItsLine() {
        List<Finding> faults = parse("""
                        kind: instance
                        id: shop
                        hots: db
                        port: 70000
                        timeZone: CST
                        tls: {mod: required}
                        PORT: 1
                        ---
                        kind: taks
                        id: ../x
                        ---
                        {kind: instance, id: shop, host: db, user: me}
                        """).faults();

        assertThat(faults)
                .extracting(Finding::message)
                .containsExactly(
                        "in.yaml:1: instance/shop: The field user is missing or empty.",
                        "in.yaml:3: instance/shop: The field 'hots' is unknown.",
                        "in.yaml:4: instance/shop: The port '70000' is not allowed.",
                        "in.yaml:5: instance/shop: The time zone 'CST' is unknown or ambiguous.",
                        "in.yaml:6: instance/shop: The field 'tls.mod' is unknown.",
                        "in.yaml:7: The field 'PORT' was already given on line 4.",
                        "in.yaml:9: The kind 'taks' is unknown.",
                        "in.yaml:10: The id '../x' is not allowed.",
                        "in.yaml:12: instance/shop: It was already declared at in.yaml:1.");
        assertThat(faults.get(1).cure()).startsWith("Did you mean 'host'?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            password: *hunter2         | single quotes
            password: &hunter2         | single quotes
            password: !hunter2         | single quotes
            password: !!hunter2        | single quotes
            password: @hunter2         | single quotes
            password: #hunter2         | single quotes
            password: [hunter2]        | single quotes
            password: {hunter2}        | single quotes
            password: "\\qhunter2"     | single quotes
            password: "hunter2         | not closed
            password: hunter2: x       | not valid YAML
            password:hunter2           | not valid YAML
            password: ${hunter2}       | ${env:NAME}
            tls: {ca: a,hunter2}       | without a value
            tls: {password:hunter2}    | unknown
            """)
    void explainsABrokenLineWithoutShowingIt(String line, String cure) {
        assertThat(parse(INSTANCE + line + "\n").faults())
                .singleElement()
                .asString()
                .contains("in.yaml:5:", cure)
                .doesNotContain("hunter2");
    }

    @Test
    void refusesAPasswordThatACommaCutShort() {
        assertThat(parse("{kind: middleware, id: m, type: t, password: first,hunter2}")
                        .faults())
                .singleElement()
                .asString()
                .contains("A field has no value")
                .doesNotContain("hunter2");
    }

    @Test
    void readsPastedText() {
        String pasted = INSTANCE + "tls:\n  mode: required\npassword: a\u00a0b";

        InstanceSpec instance = one(InstanceSpec.class, pasted.replace("instance", "ｉｎｓｔａｎｃｅ"));

        assertThat(instance.tls().mode()).isEqualTo(TlsMode.REQUIRED);
        assertThat(instance.settings().password().get()).isEqualTo("a\u00a0b");
        assertThat(parse("```yaml\n" + INSTANCE).faults())
                .singleElement()
                .asString()
                .contains("Markdown");
    }

    @Test
    void refusesDeepNestingAndAliasBombs() {
        StringBuilder bomb = new StringBuilder("a0: &a0 " + "x".repeat(1000) + "\n");
        for (int level = 1; level < 12; level++) {
            bomb.append("a%d: &a%d [*a%3$d, *a%3$d, *a%3$d, *a%3$d]\n".formatted(level, level, level - 1));
        }
        for (String yaml : List.of("a: " + "[".repeat(100_000), bomb.toString(), "a: &a [*a]")) {
            assertThat(parse(yaml).faults()).singleElement().asString().contains("nested more than");
        }
    }

    @Test
    void refusesAStoredMemberThatItDoesNotKnow() {
        SpecDocument later = new SpecDocument(
                new SpecKey(Kind.INSTANCE, "shop"), Map.of("host", "db", "user", "me", "tunnel", "jump"));

        assertThatThrownBy(() -> later.read(SECRETS)).hasMessageContainingAll("instance/shop", "'tunnel'", "upgrade");
    }

    @Property(seed = "4", tries = 500)
    void whatIsPrintedReadsBackTheSame(@ForAll("texts") String text) {
        String quoted = text.codePoints().mapToObj("\\U%08x"::formatted).collect(Collectors.joining("", "\"", "\""));
        ParsedSpec draft = parse(
                        "{kind: middleware, id: m, type: t, password: %s, properties: {note: %1$s}}".formatted(quoted))
                .drafts()
                .get(0);

        ParsedSpec again = parse(draft.document().toYaml()).drafts().get(0);

        assertThat(again.document()).isEqualTo(draft.document());
        assertThat(((MiddlewareSpec) again.spec()).options().get("password")).isEqualTo(text);
    }

    @Property(seed = "5", tries = 3000)
    void anyTextGivesSpecsOrFaultsWithAPlace(@ForAll("yamlLike") String text) {
        for (String start : List.of("", INSTANCE, TASK, "kind: middleware\nid: m\ntype: t\n")) {
            SpecParser parsed = parse(start + text);

            assertThat(parsed.faults()).allMatch(fault -> fault.message().matches("(?s)in\\.yaml:\\d+: .*"));
            parsed.drafts()
                    .forEach(draft -> assertThat(draft.document().read(SECRETS).document())
                            .isEqualTo(draft.document()));
        }
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.oneOf(
                Arbitraries.strings().ofMaxLength(8),
                joined(
                        "0", "1", "null", "NULL", "~", "no", "true", " ", "\n", "#", ": ", "-", "'", "\"", "😀",
                        "\u0085", "<<", "="));
    }

    @Provide
    Arbitrary<String> yamlLike() {
        return joined(
                "\n",
                "\n",
                "  ",
                "\t",
                ": ",
                "- ",
                "---\n",
                "[",
                "]",
                "{",
                "}",
                ",",
                "'",
                "\"",
                "\\U",
                "&a ",
                "*a",
                "!",
                "%",
                "? ",
                "|",
                "<<: ",
                "x",
                "9",
                "\0",
                "tls: ",
                "port: ",
                "password: ",
                "rules: ",
                "a`b`{}",
                "serializer: ",
                "name: ",
                "properties: ",
                "null");
    }

    private static Arbitrary<String> joined(String... pieces) {
        return Arbitraries.of(pieces).list().ofMaxSize(8).map(list -> String.join("", list));
    }

    private static SpecParser parse(String yaml) {
        return new SpecParser(SECRETS).read("in.yaml", yaml);
    }

    /** The one spec of the text, after a round trip through its stored form. */
    private static <S extends Spec> S one(Class<S> type, String yaml) {
        SpecParser parsed = parse(yaml);
        assertThat(parsed.faults()).isEmpty();
        assertThat(parsed.drafts()).hasSize(1);
        return type.cast(parsed.drafts().get(0).document().read(SECRETS).spec());
    }
}
