package io.duckula.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class EncodingTest {
    private static final Table TABLE = Table.builder("d", "t")
            .columns(List.of(Column.builder("v", ColumnType.TEXT).build()))
            .build();

    @Provide
    Arbitrary<List<String>> keys() {
        return Arbitraries.strings()
                .withChars("-~a:7")
                .ofMaxLength(4)
                .list()
                .ofMinSize(1)
                .ofMaxSize(3);
    }

    @Provide
    Arbitrary<String> awkwardText() {
        return Arbitraries.strings().withChars("{}[]\":,\\\n\r\0 -.019eé\uFEFF").ofMaxLength(8);
    }

    @Property(seed = "1", tries = 2000)
    void anIdGivesItsKeyBackUnlessItIsHashed(@ForAll("keys") List<String> key, @ForAll boolean templated) {
        DocumentIds ids = templated
                ? new DocumentIds("child:", "db-1:", "-x", List.of())
                : new DocumentIds("", "", "", List.of("a:"));
        String id = ids.of(key);

        assertThat(id).isNotEmpty().doesNotStartWith("a:");
        assertThat(ids.keyOf(id, key.size())).isEqualTo(ids.isHashed(id) ? null : key);
    }

    @Test
    void aKeyThatLooksLikeAHashDoesNotTakeItsId() {
        DocumentIds ids = new DocumentIds("", "", "", List.of());
        String hashed = ids.of(List.of(""));

        assertThat(ids.of(List.of(hashed))).isNotEqualTo(hashed);
        assertThat(ids.of(List.of("x".repeat(512)))).hasSize(512);
        assertThat(ids.isHashed(ids.of(List.of("é".repeat(257))))).isTrue();
    }

    @Property(seed = "2", tries = 3000)
    void anyTextBecomesOneJsonValueOnOneLine(@ForAll("awkwardText") String text) {
        for (String type : List.of("keyword", "long", "boolean", "date", "object", "geo_point", "binary")) {
            ByteSink sink = new ByteSink();
            sink.writeByte('[');
            if (Values.writer(ColumnType.TEXT, Json.object().put("type", type)).write(Row.of(TABLE, text), 0, sink)) {
                sink.writeByte(']');
                assertThat(sink.toString()).doesNotContain("\n");
                assertThat(Json.read(sink))
                        .hasSize(1)
                        .matches(list -> !type.equals("keyword")
                                || list.iterator().next().asText().equals(text));
            }
        }
    }

    @Property(seed = "3", tries = 2000)
    void damagedGeometryIsRefusedOrRead(@ForAll @Size(max = 60) byte[] tail, @ForAll boolean collection) {
        ByteBuffer stored = ByteBuffer.allocate(9 + tail.length)
                .putInt(0)
                .put((byte) 0)
                .putInt(collection ? 7 : 1)
                .put(tail);
        String text = WellKnownText.of(stored.array());

        assertThat(text == null || text.startsWith(collection ? "GEOMETRYCOLLECTION " : "POINT ("))
                .isTrue();
    }

    @Test
    void nestedGeometryBecomesWellKnownText() {
        ByteBuffer stored = ByteBuffer.allocate(200).putInt(0);
        stored.put((byte) 0).putInt(7).putInt(3);
        stored.put((byte) 0)
                .putInt(4)
                .putInt(1)
                .put((byte) 0)
                .putInt(1)
                .putDouble(1)
                .putDouble(2);
        stored.put((byte) 0)
                .putInt(6)
                .putInt(1)
                .put((byte) 0)
                .putInt(3)
                .putInt(1)
                .putInt(2)
                .putDouble(0)
                .putDouble(0)
                .putDouble(3)
                .putDouble(4);
        stored.put((byte) 0).putInt(7).putInt(0);

        assertThat(WellKnownText.of(Arrays.copyOf(stored.array(), stored.position())))
                .isEqualTo(
                        "GEOMETRYCOLLECTION (MULTIPOINT (1.0 2.0), MULTIPOLYGON (((0.0 0.0, 3.0 4.0))), GEOMETRYCOLLECTION EMPTY)");
    }
}
