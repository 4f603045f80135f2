package io.duckula.engine.repair;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class SchemaHintsTest {
    @Property(seed = "1", tries = 200)
    void hintsComeBackFromTheirText(@ForAll("facts") Set<List<String>> facts) {
        SchemaHints hints = new SchemaHints(facts);
        assertThat(SchemaHints.parse(hints.text())).isEqualTo(hints);
    }

    /** No database allows an empty name, or NUL in one. */
    @Provide
    Arbitrary<Set<List<String>>> facts() {
        return Arbitraries.strings()
                .excludeChars('\0')
                .ofMinLength(1)
                .ofMaxLength(8)
                .list()
                .ofMinSize(3)
                .ofMaxSize(5)
                .set()
                .ofMaxSize(6);
    }
}
