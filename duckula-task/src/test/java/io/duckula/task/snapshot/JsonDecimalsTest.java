package io.duckula.task.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.task.value.TextLiterals;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class JsonDecimalsTest {
    @Property(seed = "16", tries = 300)
    void aDoubleNeedsNoLiteral(@ForAll long seed) {
        double value = new Random(seed).nextDouble() * 1000 + 1;
        assertThat(JsonDecimals.exactLiteral("[" + value + ", 1.0, 18446744073709551615, \"1.50\"]"))
                .isNull();
    }

    @Property(seed = "16", tries = 300)
    void aDecimalWithATrailingZeroOrManyDigitsIsWrittenAsOne(@ForAll long seed) {
        Random random = new Random(seed);
        String decimal =
                random.nextInt() + "." + (random.nextBoolean() ? random.nextInt(1000) + "0" : "00000000000000000001");
        assertThat(JsonDecimals.exactLiteral("{\"a\": [1, " + decimal + "]}"))
                .startsWith("JSON_REPLACE(")
                .endsWith(TextLiterals.of("$.\"a\"[1]") + ", " + decimal + ")");
    }
}
