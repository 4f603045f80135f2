package io.duckula.common.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class RedactionTest {
    private static final Table TABLE = Table.builder("shop", "people")
            .columns(Stream.of("id", "age", "note")
                    .map(name -> Column.builder(name, ColumnType.TEXT).build())
                    .toList())
            .key(List.of(0))
            .build();

    private static String redact(String text, String age, String note) {
        return Redaction.of(
                text, Change.of(Operation.INSERT, null, Row.of(TABLE, "1234", age, note), Origin.of(0, "", ""), 1));
    }

    @Test
    void valuesGoAsEachServerQuotesThemAndTheRestStays() {
        assertThat(redact("Incorrect integer value: 'x' for column 'age' at row 1", "x", "1"))
                .isEqualTo("Incorrect integer value: '***' for column 'age' at row 1");
        assertThat(redact("Duplicate entry '7-ab' for key 'people.u'", "7", "ab"))
                .isEqualTo("Duplicate entry '***' for key 'people.u'");
        assertThat(redact("Key (age, note)=(7, ab) already exists.", "7", "ab"))
                .isEqualTo("Key (age, note)=(***) already exists.");
        assertThat(redact("invalid input syntax for type integer: \"it's\"", "it's", ""))
                .endsWith(": \"***\"");
        assertThat(redact(
                        "failed to parse field [note] in document with id '1234'. Preview of field's value: 'inner'",
                        "",
                        "{\"a\": \"inner\"}"))
                .isEqualTo("failed to parse field [note] in document with id '1234'. Preview of field's value: '***'");
        assertThat(redact("Value [99999999999] is out of range", "99999999999", ""))
                .isEqualTo("Value [***] is out of range");
    }

    @Test
    void anyPartOfALongValueGoes() {
        String note = "x".repeat(100_000) + " the secret end";

        assertThat(redact("Token \"secret\" is invalid", "", note)).isEqualTo("Token \"***\" is invalid");
        assertThat(redact("Bad value near '...secret end'", "", note)).isEqualTo("Bad value near '***'");
        assertThat(redact("Too long: " + note + ".", "", note)).isEqualTo("Too long: ***.");
    }

    @Property(seed = "14", tries = 300)
    void noQuotedValueIsLeftWholeOrCutShort(
            @ForAll @AlphaChars @Chars({' ', '.', '$', '\\', '订', '(', '*'}) @StringLength(min = 12, max = 200)
                    String value,
            @ForAll boolean cut) {
        String shown = "Z9" + (cut ? value.substring(0, 10) + "..." : value);

        assertThat(redact("Bad value: '" + shown + "' for column 'age'", "Z9" + value, ""))
                .isEqualTo("Bad value: '***' for column 'age'");
    }
}
