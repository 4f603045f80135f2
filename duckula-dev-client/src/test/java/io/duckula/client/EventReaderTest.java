package io.duckula.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.core.JsonFactory;
import com.google.protobuf.Parser;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventReaderTest {
    private static final byte[] LINE = """
            {"op":"insert","db":"d","table":"t","key":["id"],"before":null,"later":{"a":[1]},
             "after":{"id":18446744073709551615,"small":-7,"total":"1.50","ratio":1.5e-7,"blob":"AP8=","nothing":null,
                      "day":"2024-02-29","zero":"0000-00-00","moment":"2024-02-29 01:02:03.450","span":"-838:59:58.5"},
             "time":"2024-01-01T00:00:00.250Z","position":"p","gtid":"u:1"}""".getBytes(UTF_8);

    private final EventRow row = EventReader.json().read(LINE).get(0).row();

    @Test
    void gettersAreExact() {
        assertThat(row.getBigInteger("id")).isEqualTo(new BigInteger("18446744073709551615"));
        assertThat(row.getLong("small")).isEqualTo(-7);
        assertThat(row.getBigDecimal("total")).isEqualTo(new BigDecimal("1.50"));
        assertThat(row.getDouble("ratio")).isEqualTo(1.5e-7);
        assertThat(row.getBytes("blob")).containsExactly(0, 255);
        assertThat(row.getLocalDate("day")).isEqualTo(LocalDate.of(2024, 2, 29));
        assertThat(row.getLocalDateTime("moment")).isEqualTo(LocalDateTime.of(2024, 2, 29, 1, 2, 3, 450_000_000));
        assertThat(row.getDuration("span"))
                .isEqualTo(Duration.ofHours(839).minusMillis(1500).negated());
    }

    @Test
    void valuesThatDoNotFitNameTheirColumn() {
        assertThatThrownBy(() -> row.getLong("id")).hasMessage("The value of d.t.id is not a long");
        assertThatThrownBy(() -> row.getLocalDate("total")).hasMessage("The value of d.t.total is not a date");
    }

    @Test
    void nullDiffersFromAbsentAndFromAZeroDate() {
        assertThat(row.isNull("nothing")).isTrue();
        assertThat(row.getLong("nothing")).isNull();
        assertThat(row.isNull("zero")).isFalse();
        assertThat(row.getLocalDate("zero")).isNull();
        assertThat(row.isPresent("other")).isFalse();
        assertThatThrownBy(() -> row.getString("other")).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void aColumnsTypeHoldsBothImages() {
        byte[] update = """
                {"op":"update","db":"d","table":"t","time":"2024-01-01T00:00:00Z",
                 "before":{"a":1,"b":null,"c":18446744073709551615,"d":"x"},"after":{"a":1.5,"b":2,"c":1,"d":1}}""".getBytes(UTF_8);

        assertThat(EventReader.json().read(update).get(0).table().columns())
                .containsExactly(
                        new PlainEventColumn("a", SqlType.DOUBLE, false, -1),
                        new PlainEventColumn("b", SqlType.BIGINT, false, -1),
                        new PlainEventColumn("c", SqlType.BIGINT, true, -1),
                        new PlainEventColumn("d", SqlType.UNKNOWN, false, -1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "[]",
                "{}",
                "{\"op\":\"merge\"}",
                "{\"op\":\"insert\"}",
                "{\"key\":[",
                "{\"after\":{\"a\":[]}}"
            })
    void refusesWhatIsNoEvent(String text) {
        assertThatThrownBy(() -> EventReader.json().read(text.getBytes(UTF_8)))
                .isInstanceOf(MalformedMessageException.class);
    }

    @Property(seed = "1", tries = 1000)
    void damageIsEitherReadOrReportedAsMalformed(@ForAll @IntRange(max = 400) int position, @ForAll byte replacement) {
        Map<EventReader, byte[]> samples = Map.of(
                EventReader.json(), LINE,
                EventReader.protobuf3(), ProtobufVectorsTest.UPDATE,
                EventReader.protobuf3KeysOnly(), ProtobufVectorsTest.KEYS_ONLY,
                EventReader.duckula3(), ProtobufVectorsTest.DUCKULA_3);
        samples.forEach((reader, sample) -> {
            byte[] damaged = sample.clone();
            damaged[position % damaged.length] = replacement;
            assertThat(catchThrowable(() -> reader.read(damaged)))
                    .matches(thrown -> thrown == null || thrown instanceof MalformedMessageException);
        });
    }

    @Test
    void eachFormatNeedsOnlyItsOwnLibrary() throws Exception {
        assertThat(readWithOnly(JsonFactory.class, "json", LINE)).hasSize(1);
        assertThat(readWithOnly(Parser.class, "protobuf3", ProtobufVectorsTest.UPDATE))
                .hasSize(1);
    }

    @Test
    void thriftNeedsNoLibrary() throws Exception {
        byte[] insert = HexFormat.of()
                .parseHex("0b00010000000164" + "0b00020000000174" + "08000300000000" + "0f00060b000000010000000161"
                        + "0f00070800000001" + "00000003" + "00");

        assertThat(readWithOnly(EventReader.class, "thrift", insert)).hasSize(1);
    }

    private static List<?> readWithOnly(Class<?> library, String factory, byte[] message) throws Exception {
        URL[] classPath = Stream.of(EventReader.class, library)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (URLClassLoader loader = new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader())) {
            Class<?> readers = loader.loadClass(EventReader.class.getName());
            return (List<?>) readers.getMethod("read", byte[].class)
                    .invoke(readers.getMethod(factory).invoke(null), message);
        }
    }

    @Test
    void parsesTheVersionHeader() {
        assertThat(VersionHeader.parse("9223372036854775807".getBytes(UTF_8))).hasValue(Long.MAX_VALUE);
        assertThat(VersionHeader.parse(null)).isEmpty();
        assertThatThrownBy(() -> VersionHeader.parse("-1".getBytes(UTF_8)))
                .isInstanceOf(MalformedMessageException.class);
        assertThatThrownBy(() -> VersionHeader.parse(new byte[8])).isInstanceOf(MalformedMessageException.class);
    }
}
