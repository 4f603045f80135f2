package io.duckula.ops.web.editing;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ExplanationTest {
    private static final SpecKey JOB = new SpecKey(Kind.CONSUMER, "c");

    @Test
    void aCommandBecomesItsButtonAndOtherQuotesStayAsTheyAre() {
        Explanation shown = Explanation.of(
                "[truncate:a.b] Rule a`b`{} and c`d`{}. Run `duckula resync ID`, `duckula verify d --repair` or `duckula status KIND ID`.",
                JOB);
        assertThat(shown.code()).isEqualTo("truncate");
        assertThat(shown.parts())
                .containsSubsequence(
                        new Explanation.Words("[truncate:a.b] Rule a`b`{} and c`d`{}. Run "),
                        new Explanation.Button("resync", JOB, "verify"),
                        new Explanation.Button("verify-repair", new SpecKey(Kind.DUMP, "d"), "verify"),
                        new Explanation.Literal("duckula status consumer c"));
    }

    @Property(tries = 300, seed = "21")
    void anyTextIsTakenApartWithoutLosingAWord(@ForAll("texts") String text) {
        Explanation shown = Explanation.of(text, null);
        String words = shown.parts().stream()
                .map(part -> part instanceof Explanation.Words plain
                        ? plain.text()
                        : part instanceof Explanation.Literal quoted ? "`" + quoted.text() + "`" : "")
                .collect(Collectors.joining());
        assertThat(words.equals(text) || shown.parts().stream().anyMatch(Explanation.Button.class::isInstance))
                .isTrue();
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of(
                        "`", " ", "duckula ", "resync", "server init", "task", "KIND", "ID", "a/b", "[", "]", "\n", ".")
                .list()
                .ofMaxSize(14)
                .map(parts -> String.join("", parts));
    }
}
