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
            text -> text.replace("\n", " \t\n"),
            text -> text.replace("\n", "\n\t\n"),
            text -> text.replace("\n", "  # 注释: it's\n"),
            text -> text.replace("\n", "\n\t# a comment\n"),
            text -> text.replace("\n", "\u200b\n"),
            text -> text.replace("---", "---\n---"),
            text -> text.replace("\nkind", "\n\ufeffkind"),
            text -> text.replace(' ', '\u00a0'),
            text -> text.replace("  ", "\u3000"),
            text -> text.replace(": ", ":\t"),
            text -> text.replace(": ", " :  "),
            text -> text.replace(": ", "："),
            text -> text.replace(", kind", "，kind"),
            text -> text.replace('"', '\''),
            text -> text.replaceAll("\"(.*)\"", "“$1”"),
            text -> text.replace("kind", "KIND").replace("task", "Task").replace("mode", "Mode"));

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
        return Arbitraries.of("UTF-8", "UTF-16", "UTF-16LE", "UTF-16BE", "x-UTF-16LE-BOM");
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

    @ParameterizedTest
    @ValueSource(strings = {"|", ">"})
    void aCommentAmongRulesHidesOnlyItsOwnLine(String style) {
        String rules = "rules: " + style + "\n  # old`a`{} &\n  shop`b`{} &\n\n  # the rest\n  shop`c`{}\n";

        assertThat(((TaskSpec) specs(TASK + rules).get(0)).rules()).hasToString("[rule 1 (shop`b), rule 2 (shop`c)]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            rules:\\n- a`b`{}\\n- c`d`{'topci':'x'}                    ; 7 ; Did you mean 'topic'?
            rules: |\\n  a`b`{} &\\n\\n  c`d`{'topci':'x'}             ; 8 ; Did you mean 'topic'?
            rules: >\\n  a`b`{} &\\n  c`d`{'topic':x}                  ; 7 ; malformed items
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
        Files.writeString(home.resolve("pw"), "密码 0123\r\n", StandardCharsets.UTF_16LE);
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
