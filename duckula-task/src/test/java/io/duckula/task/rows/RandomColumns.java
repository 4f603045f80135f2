package io.duckula.task.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Columns of every type, each with a source of SQL literals that favours the edges. */
final class RandomColumns {
    record Definition(String type, Supplier<String> literal) {}

    private static final int[] CHARACTERS = "aZ09 '\"\\/\0\1\b\t\n\f\r\37\177éÿ€ЁΩשกა汉功能表ソｶ한①😀𠮷\uFEFF\u2028"
            .codePoints()
            .toArray();

    private final Random random;

    RandomColumns(long seed) {
        random = new Random(seed);
    }

    boolean oneIn(int count) {
        return random.nextInt(count) == 0;
    }

    String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    List<Definition> numbers() {
        List<Definition> columns = new ArrayList<>();
        columns.add(new Definition("YEAR", () -> pick("0", "1901", "2155", "" + random.nextInt(1901, 2156))));
        for (String type : List.of("TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT")) {
            for (String attribute : List.of("", " UNSIGNED", " ZEROFILL")) {
                columns.add(new Definition(type + attribute, this::integer));
            }
        }
        for (int bits : new int[] {1, 7, 8, 9, 33, 63, 64}) {
            columns.add(new Definition("BIT(" + bits + ")", () -> new BigInteger(bits, random).toString()));
        }
        for (int precision = 1; precision <= 65; precision++) {
            int scale = random.nextInt(Math.min(precision, 30) + 1);
            int whole = precision - scale;
            columns.add(new Definition(
                    "DECIMAL(" + precision + "," + scale + ")" + pick("", "", " UNSIGNED", " ZEROFILL"),
                    () -> decimal(whole, scale)));
        }
        for (String type : List.of(
                "FLOAT",
                "DOUBLE",
                "DOUBLE UNSIGNED",
                "FLOAT(10,2)",
                "FLOAT(30,10)",
                "FLOAT(7,0)",
                "DOUBLE(16,4)",
                "DOUBLE(60,25)",
                "DOUBLE(255,1)")) {
            columns.add(new Definition(type, this::floatingPoint));
        }
        return columns;
    }

    /** A lax session clamps these to the column's range, which yields the edges. */
    private String integer() {
        return pick("", "-") + new BigInteger(random.nextInt(67), random);
    }

    private String decimal(int whole, int scale) {
        return pick("", "-") + "0" + digits(random.nextInt(whole + 1)) + "." + digits(scale) + "0";
    }

    private String digits(int count) {
        String alphabet = pick("0123456789", "0000000001", "9", "0");
        return random.ints(count, 0, alphabet.length())
                .mapToObj(i -> alphabet.substring(i, i + 1))
                .collect(Collectors.joining());
    }

    private String floatingPoint() {
        return pick("", "-")
                + pick(
                        "0e0",
                        pick("5e-324", "1e23", "2e23", "1.7976931348623157e308", "0.125e0", "2.5e0"),
                        random.nextInt(1000) + "e" + random.nextInt(-20, 20),
                        random.nextLong(100_000_000_000_000_000L) + "e" + random.nextInt(-35, 5),
                        random.nextInt(1, 1 << 30) + "e" + random.nextInt(-330, 298));
    }

    List<Definition> temporals() {
        List<Definition> columns = new ArrayList<>();
        columns.add(new Definition("DATE", () -> "'" + date() + "'"));
        for (int scale = 0; scale <= 6; scale++) {
            columns.add(new Definition("TIME(" + scale + ")", () -> "'" + pick("", "-") + clock(839) + "'"));
            columns.add(new Definition("DATETIME(" + scale + ")", () -> "'" + date() + " " + clock(24) + "'"));
            columns.add(new Definition(
                    "TIMESTAMP(" + scale + ") NULL",
                    () -> pick(
                            "0",
                            "FROM_UNIXTIME(" + pick("1", "2147483646", "" + random.nextInt(1, Integer.MAX_VALUE)) + "."
                                    + digits(6) + ")")));
        }
        return columns;
    }

    private String date() {
        return oneIn(8)
                ? pick("0000-00-00", "9999-12-30", "1582-10-10")
                : "%04d-%02d-%02d".formatted(random.nextInt(9999), random.nextInt(13), random.nextInt(32));
    }

    private String clock(int hours) {
        return (oneIn(4)
                        ? "00:00:00"
                        : "%02d:%02d:%02d".formatted(random.nextInt(hours), random.nextInt(60), random.nextInt(60)))
                + "." + digits(6);
    }

    List<Definition> texts(List<String> charsets) {
        List<Definition> columns = new ArrayList<>();
        for (String charset : charsets) {
            for (String type :
                    List.of("CHAR(12)", pick("VARCHAR(63)", "VARCHAR(86)", "TINYTEXT", "TEXT", "LONGTEXT"))) {
                columns.add(new Definition(type + " CHARSET " + charset, () -> text(12)));
            }
        }
        return columns;
    }

    List<Definition> others() {
        List<Definition> columns = new ArrayList<>();
        columns.add(new Definition("GEOMETRY", () -> "POINT(" + random.nextDouble() + ", 0)"));
        for (String type : List.of("CHAR(0)", "CHAR(64)", "CHAR(255)", "VARCHAR(64)", "MEDIUMTEXT")) {
            columns.add(new Definition(type, () -> text(300)));
        }
        for (String type : List.of(
                "BINARY(1)",
                "BINARY(16)",
                "BINARY(255)",
                "VARBINARY(255)",
                "VARBINARY(256)",
                "TINYBLOB",
                "BLOB",
                "MEDIUMBLOB",
                "LONGBLOB")) {
            columns.add(new Definition(type, () -> binary(random.nextInt(oneIn(2) ? 4 : 300))));
        }
        for (int count : new int[] {1, 255, 256}) {
            columns.add(new Definition("ENUM" + labels(count), () -> "" + random.nextInt(count + 1)));
        }
        for (int count : new int[] {1, 8, 9, 24, 32, 33, 64}) {
            columns.add(new Definition("SET" + labels(count), () -> new BigInteger(count, random).toString()));
        }
        for (String charset : List.of("latin1", "gbk", "utf16")) {
            columns.add(new Definition("ENUM('é', '', 'x y') CHARSET " + charset, () -> "" + random.nextInt(4)));
            columns.add(new Definition("SET('', 'é', 'x y') CHARSET " + charset, () -> "" + random.nextInt(8)));
        }
        columns.add(new Definition("SET('a', '', 'b') CHARSET binary", () -> "" + random.nextInt(8)));
        return columns;
    }

    List<Definition> mariaDbOnly() {
        List<Definition> columns = new ArrayList<>();
        columns.add(new Definition("INET4", () -> binary(4)));
        columns.add(new Definition(
                "UUID",
                () -> "'" + new UUID(random.nextLong() & ~0x8000L, random.nextLong() << random.nextInt(64)) + "'"));
        columns.add(new Definition(
                "INET6",
                () -> Stream.generate(() -> pick("0000", "0000", "0000", "ffff", "0a01"))
                        .limit(8)
                        .collect(Collectors.joining("", "x'", "'"))));
        for (String type : List.of(
                "VARCHAR(255) COMPRESSED CHARSET latin1",
                "VARCHAR(900) COMPRESSED",
                "TEXT COMPRESSED",
                "VARBINARY(254) COMPRESSED",
                "LONGBLOB COMPRESSED")) {
            columns.add(new Definition(type, () -> "REPEAT(" + text(5) + ", " + random.nextInt(50) + ")"));
        }
        return columns;
    }

    Definition vector() {
        return new Definition("VECTOR(3)", () -> "STRING_TO_VECTOR('[" + random.nextFloat() + ", 0]')");
    }

    private static String labels(int count) {
        return IntStream.range(0, count).mapToObj(i -> "'态" + i + "'").collect(Collectors.joining(",", "(", ")"));
    }

    private String text(int maxLength) {
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(maxLength + 1), 0, CHARACTERS.length)
                .forEach(i -> text.appendCodePoint(CHARACTERS[i]));
        return "_utf8mb4 x'" + HexFormat.of().formatHex(text.toString().getBytes(UTF_8)) + "'";
    }

    private String binary(int length) {
        return Stream.generate(() -> pick("00", "20", "%02x".formatted(random.nextInt(256))))
                .limit(length)
                .collect(Collectors.joining("", "x'", "'"));
    }

    /** An SQL expression for a JSON value, with containers down to this depth. */
    String json(int depth) {
        if (depth == 0 || oneIn(4)) {
            return "CAST(" + jsonScalar() + " AS JSON)";
        }
        boolean object = oneIn(2);
        return Stream.generate(() -> (object ? text(3) + ", " : "") + (oneIn(2) ? json(depth - 1) : text(9)))
                .limit(random.nextInt(6))
                .collect(Collectors.joining(", ", object ? "JSON_OBJECT(" : "JSON_ARRAY(", ")"));
    }

    private String jsonScalar() {
        return switch (random.nextInt(10)) {
            case 0 -> pick("'null'", "'true'", "'false'");
            case 1 -> integer();
            case 2 -> "CAST(" + new BigInteger(random.nextInt(65), random) + " AS UNSIGNED)";
            case 3, 4 -> floatingPoint();
            case 5 -> decimal(20, random.nextInt(20));
            case 6 -> "CAST('2024-02-29 " + clock(24) + "' AS " + pick("DATE", "DATETIME(6)") + ")";
            case 7 -> "CAST('" + pick("", "-") + clock(838) + "' AS TIME(6))";
            case 8 -> binary(57 * random.nextInt(3) + random.nextInt(2));
            default -> "JSON_QUOTE(REPEAT('é', " + (oneIn(6) ? 33_000 : random.nextInt(130)) + "))";
        };
    }
}
