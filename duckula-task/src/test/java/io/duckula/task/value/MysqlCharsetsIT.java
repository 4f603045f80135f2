package io.duckula.task.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.ByteSink;
import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Compares every collation, and every code of every charset, with a real server. */
class MysqlCharsetsIT {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private static MysqlServer server;
    private static String database;

    @BeforeAll
    static void createBytes() {
        server = SharedServers.mysql();
        database = SharedServers.uniqueName("charsets");
        run("mysql", "CREATE DATABASE " + database);
        run(
                database,
                "CREATE TABLE bytes (b BINARY(1) PRIMARY KEY); INSERT INTO bytes VALUES "
                        + IntStream.range(0, 256)
                                .mapToObj("(x'%02x')"::formatted)
                                .collect(Collectors.joining(",")));
    }

    private static List<String[]> run(String in, String sql) {
        return server.runScript(in, ("SET sql_mode = '', sql_log_bin = 0; " + sql).getBytes(UTF_8))
                .lines()
                .map(line -> line.split("\t", -1))
                .toList();
    }

    @Test
    void knowsEveryCollation() {
        List<String[]> collations = run(
                database,
                server.build() == MysqlBuild.MARIADB
                        ? "SELECT id, full_collation_name, character_set_name"
                                + " FROM information_schema.collation_character_set_applicability"
                        : "SELECT id, collation_name, character_set_name FROM information_schema.collations");

        assertThat(collations).hasSizeGreaterThan(200).allSatisfy(collation -> {
            String charset = MysqlCharsets.normalize(collation[2]);
            assertThat(MysqlCharsets.ofCollationId(Integer.parseInt(collation[0])))
                    .isEqualTo(charset);
            assertThat(MysqlCharsets.ofCollation(collation[1])).isEqualTo(charset);
        });
    }

    @Test
    void decodesEveryCodeAsTheServerDoes() {
        for (String[] row : run(database, "SELECT character_set_name, maxlen FROM information_schema.character_sets")) {
            String charset = MysqlCharsets.normalize(row[0]);
            assertThat(MysqlCharsets.maxBytesPerCharacter(charset)).isEqualTo(Integer.parseInt(row[1]));
            if (!charset.equals(MysqlCharsets.BINARY)) {
                assertThat(differences(charset)).as(charset).isEmpty();
            }
        }
    }

    /** The codes that we decode differently, each with the server's code point, as legacy-charsets.properties has it. */
    private static List<String> differences(String charset) {
        List<String[]> codes = run(database, """
                SELECT HEX(code), HEX(CONVERT(CONVERT(code USING %1$s) USING utf8mb4)) FROM (%2$s) codes
                WHERE HEX(CONVERT(code USING %1$s)) = HEX(code) AND CHAR_LENGTH(CONVERT(code USING %1$s)) = 1
                AND LENGTH(CONVERT(CONVERT(code USING %1$s) USING utf8mb4)) > 0
                """.formatted(charset, candidates(charset)));
        assertThat(codes).as(charset).hasSizeGreaterThanOrEqualTo(128);
        List<String> differences = new ArrayList<>();
        for (String[] row : codes) {
            byte[] code = HEX.parseHex(row[0]);
            String expected = new String(HEX.parseHex(row[1]), UTF_8);
            ByteSink actual = new ByteSink();
            MysqlCharsets.decoder(charset).write(code, 0, code.length, actual);
            if (!Arrays.equals(actual.toByteArray(), expected.getBytes(UTF_8))) {
                differences.add("%s:%X".formatted(row[0], expected.codePointAt(0)));
            }
        }
        return differences;
    }

    /** All short byte strings, and of the longer ones those at the borders of the charset's planes. */
    private static String candidates(String charset) {
        String singles = "SELECT b AS code FROM bytes";
        String pairs = singles + " UNION ALL SELECT CONCAT(x.b, y.b) FROM bytes x, bytes y";
        String longer = pairs + " UNION ALL SELECT CONCAT(%s) FROM bytes x, bytes y";
        return switch (charset) {
            case "ujis", "eucjpms" -> longer.formatted("x'8F', x.b, y.b");
            case "utf8mb3" -> longer.formatted("x.b, y.b, x'80'");
            case "utf8mb4" -> longer.formatted("x.b, y.b, x'80BF'");
            case "utf16" -> longer.formatted("x.b, y.b, x'DC01'");
            case "utf16le" -> longer.formatted("x.b, y.b, x'01DC'");
            case "utf32" -> "SELECT CONCAT(x'00', x.b, y.b, x'FF') AS code FROM bytes x, bytes y";
            case "gb18030" ->
                longer.formatted("x.b, y.b, z.b, w.b") + ", bytes z, bytes w"
                        + " WHERE x.b IN (x'81', x'82', x'83', x'84', x'8F', x'90', x'E3', x'E4')"
                        + " AND y.b BETWEEN x'30' AND x'39' AND z.b > x'80' AND w.b BETWEEN x'30' AND x'39'";
            default -> MysqlCharsets.maxBytesPerCharacter(charset) == 1 ? singles : pairs;
        };
    }
}
