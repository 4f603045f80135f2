package io.duckula.serializer.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class EnvelopeRoundTripTest {
    private static final List<String> FORMATS = List.of(
            "debezium",
            "debezium schema=true",
            "canal",
            "canal binary=iso-8859-1 enums=numbers",
            "maxwell",
            "maxwell nested=false");

    @Provide
    Arbitrary<Change> changes() {
        return Combinators.combine(
                        Arbitraries.of(Operation.INSERT, Operation.READ, Operation.UPDATE, Operation.DELETE),
                        Arbitraries.longs().map(Random::new))
                .as((operation, random) -> {
                    boolean hasBefore =
                            operation == Operation.DELETE || (operation == Operation.UPDATE && random.nextInt(9) > 0);
                    Change change = EveryType.change(
                            operation,
                            hasBefore ? row(random) : null,
                            operation == Operation.DELETE ? null : row(random));
                    return random.nextBoolean() ? change.needingLookup() : change;
                });
    }

    /** Many values are those of the sample, so that two images often agree. */
    private static Row row(Random random) {
        List<Column> columns = EveryType.TABLE.columns();
        boolean partial = random.nextInt(5) == 0;
        String[] values = new String[columns.size()];
        BitSet absent = new BitSet();
        values[0] = Integer.toString(random.nextInt());
        for (int i = 1; i < values.length; i++) {
            String sample = EveryType.row().text(i);
            values[i] = random.nextInt(6) == 0
                    ? null
                    : random.nextBoolean() ? sample : value(columns.get(i), sample, random);
            absent.set(i, partial && random.nextBoolean());
        }
        return Row.of(EveryType.TABLE, values, absent);
    }

    private static String value(Column column, String sample, Random random) {
        byte[] bytes = new byte[4 + random.nextInt(20)];
        random.nextBytes(bytes);
        String fraction = column.scale() == 0
                ? ""
                : "." + Integer.toString(1_000_000 + random.nextInt(1_000_000)).substring(1, 1 + column.scale());
        String time = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss")
                .format(LocalDateTime.ofEpochSecond(
                        random.nextLong(700_000_000, Integer.MAX_VALUE), 0, ZoneOffset.UTC));
        return switch (column.type()) {
            case BIGINT ->
                column.unsigned() ? Long.toUnsignedString(random.nextLong()) : Long.toString(random.nextLong());
            case DECIMAL ->
                BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), 4).toPlainString();
            case FLOAT, DOUBLE -> Float.toString(random.nextFloat() / 500);
            case BIT -> Integer.toString(random.nextInt(Integer.parseInt(sample) + 1));
            case DATE -> time.substring(0, 10);
            case TIME -> pick(random, "-838:59:59", "-00:00:01", "00:00:00", time.substring(11));
            case DATETIME, TIMESTAMP -> time + fraction;
            case CHAR, VARCHAR, TEXT -> new String(bytes, UTF_8);
            case BINARY, VARBINARY, BLOB, GEOMETRY, VECTOR ->
                Base64.getEncoder().encodeToString(bytes);
            case ENUM -> pick(random, "", "a", "c\\");
            case SET -> pick(random, "", "it's", "a,it's,c\\");
            case JSON -> pick(random, "\"a\\\"b\"", "1.50", "true", "[]", "[\"a\", null]", "{\"Id\": {}}");
            default -> sample;
        };
    }

    private static String pick(Random random, String... values) {
        return values[random.nextInt(values.length)];
    }

    @Property(seed = "1", tries = 150, edgeCases = EdgeCasesMode.NONE)
    void changesComeBack(@ForAll("changes") Change change) {
        for (String format : FORMATS) {
            Change back = roundTrip(format, change);

            boolean dumpedAsInsert = change.operation() == Operation.READ && !format.startsWith("debezium");
            assertThat(back.operation()).isEqualTo(dumpedAsInsert ? Operation.INSERT : change.operation());
            assertThat(Formats.values(back.before())).as(format).isEqualTo(Formats.values(change.before()));
            assertThat(Formats.values(back.after())).as(format).isEqualTo(Formats.values(change.after()));
            assertThat(back.origin()).isEqualTo(change.origin());
            assertThat(back.needsLookup()).isEqualTo(change.needsLookup());
            Table table = back.table();
            assertThat(table.qualifiedName()).isEqualTo("shop.all");
            assertThat(table.key()).containsExactly(table.indexOf("Id"));
            assertThat(table.zone()).isEqualTo(change.table().zone());
            assertThat(table.columns())
                    .allMatch(column -> column.type().isBinary()
                            == change.table()
                                    .columns()
                                    .get(change.table().indexOf(column.name()))
                                    .type()
                                    .isBinary());
        }
    }

    @Property(seed = "2", tries = 100, edgeCases = EdgeCasesMode.NONE)
    void plainJsonGivesBackEveryValue(@ForAll("changes") Change change) {
        Change back = roundTrip("plain-json", change);

        assertThat(back.table().qualifiedName()).isEqualTo("shop.all");
        assertThat(withoutNulls(back.before())).isEqualTo(withoutNulls(change.before()));
        assertThat(withoutNulls(back.after())).isEqualTo(withoutNulls(change.after()));
    }

    private static Map<String, String> withoutNulls(Row row) {
        Map<String, String> values = Formats.values(row);
        if (values != null) {
            values.values().removeIf(Objects::isNull);
        }
        return values;
    }

    private static Change roundTrip(String format, Change change) {
        List<Change> changes =
                Formats.read(format, Formats.write(format, change).get(0));
        assertThat(changes).hasSize(1);
        return changes.get(0);
    }
}
