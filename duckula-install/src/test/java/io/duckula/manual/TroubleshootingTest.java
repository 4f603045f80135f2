package io.duckula.manual;

import static io.duckula.manual.Checkout.find;
import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.manual.Checkout.Text;
import io.duckula.plugin.Code;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the page findable by what an operator sees. Warnings have no registry, so their keys are read from the sources. */
class TroubleshootingTest {
    private static final List<Text> SOURCES = Checkout.sources();
    private static final String PAGE =
            Checkout.read(Checkout.ROOT.resolve("docs/troubleshooting.md")).content();

    /** The first argument of a call of {@code warn} on anything but a logger, which is a constant or takes braces. */
    private static final String RAISED = "\\b[a-z]\\w*\\s*\\.warn\\(\\s*([^,{;]+),";

    /** Where a key is made that reaches {@code warn} through a variable. */
    private static final String MADE =
            "(?:(?:Drift\\.of|Cause\\.ofAll|new Cause|\\bcause|\\.drifted)\\(|new Drift\\(\\s*table,|new UnloggedException\\(\\s*[\\w.]+,|(?:OVERFLOW_KEY|UNPUBLISHED) =|doubtKey =)\\s*\"([a-z-]+)";

    /** Arguments that pass on such a key. A consumer's kinds, truncate and drop, are those of a task. */
    private static final List<String> PASSED_ON =
            List.of("key", "drift.key()", "doubtKey", "kind", "failure.warningKey()", "request.cause()");

    @Test
    void hasAnEntryForEachKindOfWarningAndForNoOther() {
        Set<String> kinds = new TreeSet<>();
        for (Text source : SOURCES) {
            kinds.addAll(find(MADE, source.content()));
            for (String argument : find(RAISED, source.content())) {
                String start = argument.split("\\s", 2)[0];
                if (!PASSED_ON.contains(start)) {
                    kinds.add(kind(source, start));
                }
            }
        }
        assertThat(entries("Key").map(key -> key.replace(":", ""))).containsExactlyInAnyOrderElementsOf(kinds);
    }

    private static String kind(Text source, String argument) {
        List<String> kinds = argument.matches("[A-Z_]+")
                ? find("\\b" + argument + " =\\s*\"([a-z-]+)", source.content())
                : find("^\"([a-z-]+)", argument);
        assertThat(kinds)
                .as("the kind of the warning %s in %s", argument, source.name())
                .hasSize(1);
        return kinds.get(0);
    }

    @Test
    void listsEachCodeOnce() {
        List<String> declared = SOURCES.stream()
                .flatMap(source -> find("Code\\.of\\(\"([^\"]+)\"\\)", source.content()).stream())
                .filter(code -> !List.of(Code.INVALID_INPUT.toString(), Code.UNSPECIFIED.toString())
                        .contains(code))
                .sorted()
                .toList();

        assertThat(declared).doesNotHaveDuplicates();
        assertThat(entries("Code")).containsExactlyInAnyOrderElementsOf(declared);
    }

    @Test
    void sortsEachTableByItsFirstCodes() {
        for (String rows : find("(?m)^\\| Code \\|.*\\n((?:\\|.*\\n)+)", PAGE)) {
            assertThat(find("(?m)^\\| `([^`]+)`", rows)).isNotEmpty().isSorted();
        }
    }

    @Test
    void quotesOnlyWordsThatTheProductPrints() {
        String all = SOURCES.stream().map(Text::content).collect(Collectors.joining());
        List<String> quoted = entries("Message")
                .flatMap(quote -> Stream.of(quote.split("…")))
                .map(String::strip)
                .toList();
        assertThat(quoted).isNotEmpty();
        assertThat(quoted.stream().filter(words -> !all.contains(words))).isEmpty();
    }

    /** What stands in backticks in the first column of the tables with this heading. */
    private static Stream<String> entries(String heading) {
        return find("(?m)^\\| (?:" + heading + ") \\|.*\\n((?:\\|.*\\n)+)", PAGE).stream()
                .flatMap(rows -> find("(?m)^\\| ([^|]+)", rows).stream())
                .flatMap(cell -> find("`([^`]+)`", cell).stream());
    }
}
