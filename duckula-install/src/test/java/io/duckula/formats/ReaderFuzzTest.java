package io.duckula.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import java.lang.management.ManagementFactory;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Whatever a topic holds, a reader gives changes or a bad row, and takes no more memory than the bytes warrant. */
class ReaderFuzzTest {
    private static final long MAX_ALLOCATION = 32 << 20;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final Pattern JSON_VALUE =
            Pattern.compile("(?<=[:\\[])(\"[^\"]*\"|[-\\w.]+|\\{[^{}]*}|\\[[^\\[\\]]*])");
    private static final List<String> ODD_VALUES = List.of(
            "null",
            "true",
            "{}",
            "[]",
            "[null]",
            "[{}]",
            "\"\"",
            "\"x\"",
            "\"-1\"",
            "\"2147483647\"",
            "-1",
            "1e999999999",
            "9223372036854775807",
            "-9223372036854775808",
            "9".repeat(900),
            "\"set('\"",
            "\"enum('a\\\\\"",
            "[".repeat(5000));

    private record Sample(String format, Serializer serializer, Message message) {}

    private static final List<Sample> SAMPLES = Stream.concat(
                    Stream.of(
                                    "json",
                                    "plain-json",
                                    "debezium",
                                    "canal",
                                    "maxwell",
                                    "protobuf3",
                                    "protobuf3-keys",
                                    "duckula3",
                                    "protobuf2",
                                    "thrift")
                            .map(format -> sample(format, Map.of())),
                    Stream.of(
                            sample("debezium", Map.of("schema", "true")),
                            sample("canal", Map.of("binary", "iso-8859-1", "enums", "numbers"))))
            .toList();

    private static Sample sample(String format, Map<String, String> options) {
        List<Column> columns = Stream.of(ColumnType.values())
                .map(type -> Column.builder(type.name(), type)
                        .declaredType(isLabelled(type) ? type + "('a','b')" : type.name())
                        .labels(isLabelled(type) ? List.of("a", "b") : List.of())
                        .build())
                .toList();
        Table table = Table.builder("d", "t")
                .columns(columns)
                .key(List.of(0))
                .zone(ZoneId.of("Asia/Tokyo"))
                .build();
        Row after = Row.of(table, columns.stream().map(ReaderFuzzTest::value).toArray(String[]::new));
        Row before = Row.of(table, new String[columns.size()]);
        Serializer serializer = BuiltInFormats.create(format, options);
        Message message = BuiltInFormats.write(
                serializer, Change.of(Operation.UPDATE, before, after, Origin.of(1000, "p", "u:7"), 1));
        byte[] key = Objects.requireNonNullElse(message.key(), "1|d|t".getBytes(UTF_8));
        return new Sample(format, serializer, Message.of(key, message.value(), Map.of()));
    }

    private static boolean isLabelled(ColumnType type) {
        return type == ColumnType.ENUM || type == ColumnType.SET;
    }

    private static String value(Column column) {
        return switch (column.type()) {
            case DATE -> "2024-02-29";
            case TIME -> "01:02:03";
            case DATETIME, TIMESTAMP -> "2024-02-29 01:02:03";
            case ENUM, SET -> "b";
            default -> column.type().isBinary() ? "AAAAAAEB" : "1";
        };
    }

    @Test
    void noReaderTakesAnotherFormatsMessageForAnythingButChangesOrABadRow() {
        for (Sample reader : SAMPLES) {
            List<Change> own = new ArrayList<>();
            reader.serializer().read(reader.message(), own::add);
            assertThat(own).as(reader.format()).hasSize(1);
            SAMPLES.forEach(writer -> assertReadsSafely(
                    reader, writer.message().key(), writer.message().value()));
        }
    }

    @Property(seed = "1", tries = 1000)
    void damagedMessages(@ForAll long seed) {
        Random random = new Random(seed);
        for (Sample sample : SAMPLES) {
            byte[] key = sample.message().key();
            assertReadsSafely(
                    sample,
                    random.nextInt(4) == 0 ? damage(key, random) : key,
                    damage(sample.message().value(), random));
        }
    }

    private static byte[] damage(byte[] intact, Random random) {
        byte[] bytes = intact.clone();
        int at = random.nextInt(bytes.length);
        switch (random.nextInt(5)) {
            case 0 -> bytes = Arrays.copyOf(bytes, at);
            case 1 ->
                Arrays.fill(bytes, at, Math.min(bytes.length, at + 4), (byte) (random.nextBoolean() ? 0x7F : 0xFF));
            case 2 -> bytes[at] = (byte) random.nextInt();
            default -> bytes = intact[0] == '{' ? withOddValue(intact, random) : flip(bytes, at, random);
        }
        return bytes;
    }

    private static byte[] flip(byte[] bytes, int at, Random random) {
        bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
        return bytes;
    }

    /** Damaged bytes seldom remain JSON, so this reaches what lies behind the parser. */
    private static byte[] withOddValue(byte[] json, Random random) {
        String text = new String(json, ISO_8859_1);
        List<MatchResult> values = JSON_VALUE.matcher(text).results().toList();
        MatchResult value = values.get(random.nextInt(values.size()));
        String odd = ODD_VALUES.get(random.nextInt(ODD_VALUES.size()));
        return (text.substring(0, value.start()) + odd + text.substring(value.end())).getBytes(ISO_8859_1);
    }

    private static void assertReadsSafely(Sample reader, byte[] key, byte[] value) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        Throwable thrown =
                catchThrowable(() -> reader.serializer().read(Message.of(key, value, Map.of()), change -> {}));

        assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
                .as(reader.format())
                .isLessThan(MAX_ALLOCATION);
        if (thrown != null) {
            assertThat(thrown).as(reader.format()).isInstanceOf(BadRowException.class);
        }
    }
}
