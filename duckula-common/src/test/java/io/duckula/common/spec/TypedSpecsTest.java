package io.duckula.common.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.secret.Secrets;
import io.duckula.common.text.TextFiles;
import io.duckula.plugin.Finding;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Specs as people save, paste and type them. */
class TypedSpecsTest {
    private static final Secrets SECRETS = new Secrets(Map.of("DUCKULA_SECRET_KEY", "k".repeat(32)), Path.of("unused"));
    private static final String INSTANCE = "kind: instance\nid: shop\nhost: db\nuser: me\n";
    private static final String TASK = "kind: task\nid: t\ninstance: shop\nmiddleware: bus\n";
    private static final String SAMPLE = """
            kind: instance
            id: 订单库
            hosts: [a, b]
            user: "用户"
            password: 0123
            tls:
              mode: required
            ---
            kind: task
            id: t
            instance: 订单库
            middleware: bus
            rules:
              - shop`orders`{}
            filters:
              - {table: shop.orders, kind: regular, column: city, value: "上海"}
              - table: shop.orders
                kind: opttype
                value: insert
            """;
    private static final List<UnaryOperator<String>> HABITS = List.of(
            text -> text.replace("\n", "\r\n"),
            text -> text.replace("\n", " \n"),
            text -> text.replace("\n", "  # 注释: it's\n"),
            text -> text.replace("\n", "\n  # a comment\n"),
            text -> text.replace("---", "---\n---"),
            text -> text.replace(": ", " :  "),
            text -> text.replace('"', '\''),
            text -> text.replaceAll("\"(.*)\"", "“$1”"),
            text -> text.replace("kind", "KIND").replace("task", "Task").replace("mode", "Mode"));

    /** Each makes of one line something that looks the same, but is not the same to YAML. */
    private static final List<UnaryOperator<String>> SLIPS = List.of(
            line -> line + " \t",
            line -> "\t\n" + line,
            line -> "\t# a comment\n" + line,
            line -> "\u3000# 注释: a\n" + line,
            line -> line + "\u00a0# a comment",
            line -> line + "\t# a comment",
            line -> line + "\u200b",
            line -> "\ufeff" + line,
            line -> line.replace(' ', '\u00a0'),
            line -> line.replace("  ", "\u3000"),
            line -> line.replace("- ", "-\u00a0"),
            line -> line.replace("- ", "-\t"),
            line -> line.replace(": ", ":\t"),
            line -> line.replace(": ", ":\u00a0"),
            line -> line.replace(": ", ": \u00a0"),
            line -> line.replace(": ", "\u00a0: "),
            line -> line.replace(": ", "："),
            line -> line.replace(", kind", "，kind"),
            line -> line.replace(", column: ", "，column："));

    @Test
    void aSlipOnAnyLineChangesNothingOrIsRefusedWithThatLine() {
        List<String> lines = SAMPLE.lines().toList();
        Map<String, String> outcomes = new LinkedHashMap<>();
        for (UnaryOperator<String> slip : SLIPS) {
            for (int index = 0; index < lines.size(); index++) {
                List<String> typed = new ArrayList<>(lines);
                typed.set(index, slip.apply(lines.get(index)));
                String text = String.join("\n", typed);
                List<Finding> faults = faults(text);
                if (faults.isEmpty()) {
                    assertThat(documents(text)).as(text).isEqualTo(documents(SAMPLE));
                } else if (!faults.toString().contains("in.yaml:" + (index + 1) + ": ")) {
                    outcomes.put(typed.get(index), faults.toString());
                }
            }
        }
        assertThat(outcomes).as("errors that name another line").isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "properties:\n\u00a0\u00a0acks: all",
                "properties:\n  acks：all",
                "properties:\n  acks:\u00a0all",
                "hosts:\n  -\u00a0a",
                "user: me\npassword: hunter2\u00a0# a comment",
                "user: me\npassword: \u00a0'hunter2'",
                "user: me\ntls: {ca: a，password：hunter2}",
                "user: me\ntls: {password: hunter2\u00a0b}",
                "remark: |\n  \u3000text",
                "remark: |\n  one\u200b\n  two"
            })
    void refusesValidYamlThatDoesNotMeanWhatItShows(String members) {
        assertThat(faults("kind: middleware\nid: m\ntype: t\n" + members))
                .singleElement()
                .asString()
                .contains("in.yaml:5: ", "Retype it in ASCII")
                .doesNotContain("hunter2");
    }

    @Property(seed = "1", tries = 150)
    void anyMixOfHabitsGivesTheSameSpecs(@ForAll("habits") List<Integer> habits, @ForAll("charsets") String charset) {
        String text = SAMPLE;
        for (int habit : habits) {
            text = HABITS.get(habit).apply(text);
        }
        String saved = TextFiles.read(new ByteArrayInputStream(text.getBytes(Charset.forName(charset))), "in.yaml");

        assertThat(documents(saved)).as(text).isEqualTo(documents(SAMPLE));
    }

    /** Line ends come last, since an editor changes them when it saves. */
    @Provide
    Arbitrary<List<Integer>> habits() {
        return Arbitraries.integers()
                .between(0, HABITS.size() - 1)
                .set()
                .ofMaxSize(4)
                .map(set -> set.stream().sorted((left, right) -> right - left).toList());
    }

    @Provide
    Arbitrary<String> charsets() {
        return Arbitraries.of("UTF-8", "UTF-16", "x-UTF-16LE-BOM");
    }

    @Property(seed = "2", tries = 500)
    void textThatLooksLikeASlipIsPrintedSoThatItReadsBack(@ForAll("slips") String text) {
        Map<String, Object> members = Map.of("remark", text, "rules", List.of(text));

        assertThat(YamlTree.read("in.yaml", YamlTree.write(members))).isEqualTo(members);
    }

    @Provide
    Arbitrary<String> slips() {
        return Arbitraries.of(
                        "a", "：", "，", "“", "”", "\u00a0", "\u3000", "\u200b", "\t", "\n", " ", "#", "{", "'", "\"",
                        "~", ": ", "- ")
                .list()
                .ofMaxSize(6)
                .map(pieces -> String.join("", pieces));
    }

    @Test
    void leavesTheInsideOfAValueAlone() {
        TaskSpec task = (TaskSpec) specs(TASK + "rules: a`b`{}\nremark: |\n  # 说明\n  URL：a\u00a0b\n")
                .get(0);

        assertThat(task.remark()).isEqualTo("# 说明\nURL：a\u00a0b");
        assertThat(YamlTree.read("in.yaml", "a: URL：x，b：y\nb: {c: 上海，北京：朝阳, d: 'URL：x'}"))
                .isEqualTo(Map.of("a", "URL：x，b：y", "b", Map.of("c", "上海，北京：朝阳", "d", "URL：x")));
    }

    @Test
    void readsJsonThatIsIndentedWithTabs() {
        assertThat(
                        documents(
                                "{\n\t\"kind\":\t\"instance\",\n\t\"id\": \"shop\",\n\t\"host\": \"db\",\n\t\"user\": \"me\"\n}"))
                .isEqualTo(documents(INSTANCE));
    }

    @Test
    void mergesAnchorsInAnySpelling() {
        List<Spec> specs = specs("""
                - &first {kind: instance, id: a, host: db, user: me, timeZone: UTC}
                - &second {<<: *first, id: b, port: "3,307"}
                - {<<: [*second, *first], id: c, time_zone: +08:00}
                """);

        assertThat(((InstanceSpec) specs.get(2)).hosts()).hasToString("[db:3307]");
        assertThat(((InstanceSpec) specs.get(2)).timeZone()).isEqualTo(ZoneOffset.ofHours(8));
    }

    @Test
    void aStoredSpecMayHaveARemovedRuleItemButANewOneMayNot() {
        String rules = "a`b`{'ks':'k','esSetting':'s','httpRela':'/r'}";
        SpecDocument stored = documents(TASK + "rules: a`b`{}").get(0).with("rules", rules);

        TaskSpec task =
                (TaskSpec) SpecMigration.fromFormat1(stored).read(SECRETS).spec();

        assertThat(task.rules().withItems(Map.of("topic", "t")).all().get(0).items())
                .isEqualTo(Map.of("ks", "k", "essetting", "s", "httprela", "/r", "topic", "t"));
        assertThat(faults(stored.toYaml()))
                .singleElement()
                .asString()
                .contains("in.yaml:5: ", "The item 'ks' of rule 1 (a`b) no longer exists", "Remove it");
    }

    @Test
    void aCommentMayFollowFoldedRules() {
        String rules = "rules:\n  - >\n    shop`b`{}\n  # old`a`{}\n  - >\n    shop`c`{}\n\n# the end";

        assertThat(((TaskSpec) specs(TASK + rules).get(0)).rules()).hasToString("[rule 1 (shop`b), rule 2 (shop`c)]");
    }

    @Test
    void aCommentAmongRulesHidesOnlyItsOwnLine() {
        String rules = "rules: |\n  # old`a`{} &\n  shop`b`{} &\n\n  # the rest\n  shop`c`{}\n";

        assertThat(((TaskSpec) specs(TASK + rules).get(0)).rules()).hasToString("[rule 1 (shop`b), rule 2 (shop`c)]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            rules:\\n- a`b`{}\\n- c`d`{'topci':'x'}                    ; 7 ; Did you mean 'topic'?
            rules: |\\n  a`b`{} &\\n\\n  c`d`{'topci':'x'}             ; 8 ; Did you mean 'topic'?
            rules: >\\n  a`b`{} &\\n  c`d`{'topic':x}                  ; 7 ; malformed items
            rules: |\\n  # a`b`{}\\n  c`d`{} &\\n  e`f`{'topci':'x'} ; 8 ; Did you mean 'topic'?
            rules: >\\n  a`b`{} &\\n  # the rest\\n  c`d`{}            ; 7 ; looks like a comment
            rules: >\\n  a`b|\\n  # c|\\n  d`{}                        ; 7 ; looks like a comment
            rules:\\n- >\\n  a`b`{} &\\n  # c`d`{}                     ; 8 ; looks like a comment
            rules: "a`b`{} &\\n  # the rest\\n  c`d`{}"                ; 6 ; looks like a comment
            rules: >\\n  a`b`{} # first\\n  & c`d`{}                   ; 7 ; a comment with a backtick
            rules: a`b`{}\\nfilters:\\n- table: a.b\\n  knid: sql\\n  value: x ; 8 ; Did you mean 'kind'?
            rules: a`b`{}\\nresources:\\n  memroy: 1G                  ; 7 ; Did you mean 'memory'?
            rules: a`b`{}\\nserializer:\\n  nmae: json                 ; 7 ; Did you mean 'name'?
            rules: a`b`{}\\nplugins:\\n- name: p\\n  x: {a: 1, A: 2} ; 8 ; given twice
            rules: a`b`{}\\nresources:\\n\\tmemory: 1G                 ; 7 ; Indent with spaces
            rules: a`b`{}\\n---\\nid: x\\nknid: task                   ; 8 ; Did you mean 'kind'?
            """)
    void namesTheLineAtEveryDepth(String members, int line, String message) {
        assertThat(faults(TASK + members.translateEscapes()))
                .singleElement()
                .asString()
                .contains("in.yaml:" + line + ": ", message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "“hunter2”",
                "${env：hunter2}",
                "＄｛env:hunter2｝",
                "$(env:hunter2)",
                "${hunter2:-x}",
                "a${env:hunter2"
            })
    void refusesAPasswordThatWasProbablyMeantOtherwise(String password) {
        assertThat(faults(INSTANCE + "password: " + password))
                .singleElement()
                .asString()
                .contains("in.yaml:5: ")
                .doesNotContain("hunter2");
    }

    @Test
    void readsASecretFromAFileAsNotepadSavesIt(@TempDir Path home) throws IOException {
        Files.writeString(home.resolve("pw"), "\ufeff密码 0123\r\n", StandardCharsets.UTF_16LE);
        SpecParser parser = new SpecParser(new Secrets(Map.of("HOME", home.toString()), home))
                .read("in.yaml", INSTANCE + "password: ${file:~/pw}");

        assertThat(((InstanceSpec) parser.drafts().get(0).spec())
                        .settings()
                        .password()
                        .get())
                .isEqualTo("密码 0123");
    }

    @Test
    void readsACharacterThatStraddlesTheParsersBuffer() {
        for (String start : List.of("", "x")) {
            String remark = start + "😀".repeat(1500);

            assertThat(((TaskSpec) specs(TASK + "rules: a`b`{}\nremark: " + remark)
                                    .get(0))
                            .remark())
                    .isEqualTo(remark);
        }
    }

    @Test
    void takesTheLimitsAndRefusesOneMore() {
        assertThat(YamlTree.read("in.yaml", "{a: ".repeat(16) + "x" + "}".repeat(16)))
                .containsKey("a");
        assertThatThrownBy(() -> YamlTree.read("in.yaml", "{a: ".repeat(17) + "x" + "}".repeat(17)))
                .hasMessageContaining("nested more than 16");
        assertThat(YamlTree.read("in.yaml", "a: &a [x]\nb: [" + "*a,".repeat(50) + "]"))
                .containsKey("b");
        assertThatThrownBy(() -> YamlTree.read("in.yaml", "a: &a [x]\nb: [" + "*a,".repeat(51) + "]"))
                .hasMessageContaining("more than 50 aliases");
    }

    @Test
    void readsAFileOfTheLargestSize() {
        String padded = (INSTANCE + ("#".repeat(999) + "\n").repeat(2100)).substring(0, TextFiles.MAX_BYTES);

        assertThat(specs(TextFiles.read(new ByteArrayInputStream(padded.getBytes(StandardCharsets.UTF_8)), "in.yaml")))
                .hasSize(1);
    }

    private static List<Finding> faults(String yaml) {
        return new SpecParser(SECRETS).read("in.yaml", yaml).faults();
    }

    private static List<Spec> specs(String yaml) {
        return documents(yaml).stream()
                .map(document -> document.read(SECRETS).spec())
                .toList();
    }

    private static List<SpecDocument> documents(String yaml) {
        SpecParser parsed = new SpecParser(SECRETS).read("in.yaml", yaml);
        assertThat(parsed.faults()).as(yaml).isEmpty();
        return parsed.drafts().stream().map(ParsedSpec::document).toList();
    }
}
