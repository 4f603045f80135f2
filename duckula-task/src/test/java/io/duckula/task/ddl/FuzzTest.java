package io.duckula.task.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.duckula.plugin.InvalidInputException;
import io.duckula.task.schema.CatalogCodec;
import io.duckula.task.schema.CatalogDelta;
import io.duckula.task.schema.TableSchema;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Objects;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever the bytes, reading, applying and undoing them ends, throws nothing, and leaves a catalog that can be stored. */
class FuzzTest {
    private static final String TABLE =
            "CREATE TABLE t (c1 INT PRIMARY KEY, c2 VARCHAR(9) UNIQUE, c3 ENUM('a'), c4 TEXT, KEY i1 (c4(2), c3))";
    private static final List<String> COLUMNS = List.of("c1", "c2", "c3", "c4");
    private static final List<String> OTHERS = List.of(
            "XA COMMIT X'61',X'',1 ONE PHASE",
            "ROLLBACK TO SAVEPOINT a",
            "RENAME TABLE t TO u, u TO t",
            "DELETE a FROM (t a, u) JOIN v USING (c1)",
            "WITH c AS (SELECT 1) UPDATE t, u SET c1 = 1",
            "CREATE SEQUENCE s AS INT UNSIGNED",
            "ALTER DATABASE CHARSET gbk",
            "DROP TABLE IF EXISTS t, u",
            "ALTER TABLE t CONVERT PARTITION p TO TABLE u",
            "CREATE UNIQUE INDEX i ON t (c4(3))",
            "ALTER TABLE t ADD SYSTEM VERSIONING, ADD e TIMESTAMP(6) AS ROW END, ADD UNIQUE (e)");

    @Property(tries = 6000, seed = "1")
    void survivesDamagedStatements(@ForAll long seed, @ForAll int salt) {
        Dice dice = new Dice(seed + salt);
        byte[] sql = statement(dice).getBytes(UTF_8);
        for (int damage = dice.below(4); damage > 0; damage--) {
            sql = damaged(sql, dice);
        }
        long sqlMode = dice.oneIn(3) ? dice.below(Integer.MAX_VALUE) : 0;
        String charset = dice.pick("utf8mb4", "utf8mb4", "gbk", "sjis", "latin1", "binary", "utf16", "nonsense");
        exercise(sql, (dice.oneIn(2) ? Sql.MYSQL : Sql.MARIADB).with("db", sqlMode, charset));
    }

    @Property(tries = 300, seed = "2")
    void survivesAnyBytes(@ForAll byte[] sql) {
        exercise(sql, Sql.MYSQL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ~CREATE TABLE u (a INT DEFAULT ~ | (
            ~UPDATE ~                        | (
            ~~                               | ~SET STATEMENT a = 1 FOR ~
            ~/*!99999 ~                      | /*
            ~ALTER TABLE t ~                 | ~ADD a INT, ~
            ~ALTER TABLE t ~                 | ~ADD KEY (c1), ~
            ~CREATE TABLE u (a CHAR(~        | 9
            ~UNHEARD OF ~                    | ~a.b ~
            """)
    void survivesEndlessRepetition(String start, String repeated) {
        exercise((start + repeated.repeat(100_000)).getBytes(UTF_8), Sql.MARIADB);
    }

    private static void exercise(byte[] bytes, DdlSession session) {
        Sql sql = new Sql(session.mariaDb() ? Sql.MARIADB : Sql.MYSQL);
        sql.run(TABLE);
        Statement statement = Statement.parse(bytes, session);
        for (Effect effect : statement.applyTo(sql.catalog)) {
            assertThat(Objects.toString(effect.failure())).hasSizeLessThan(1000);
        }
        statement.applyTo(sql.catalog);
        statement.undoOn(sql.catalog);
        statement.undoOn(sql.catalog);
        statement.applyTo(sql.catalog);
        List<CatalogDelta> stored = List.of(sql.catalog.snapshot());
        assertThat(CatalogCodec.decode(CatalogCodec.encode(stored))).isEqualTo(stored);
        Throwable refusal = catchThrowable(() -> SchemaScript.load(bytes, "script", session, sql.catalog));
        assertThat(refusal).matches(thrown -> thrown == null || thrown instanceof InvalidInputException);
    }

    private static String statement(Dice dice) {
        Dialect dialect = new Dialect(dice, 110405, dice.oneIn(2), "", "utf8mb4");
        RandomClauses clauses = new RandomClauses(dialect, dice, COLUMNS, () -> "u");
        TableSchema table = new TableSchema(List.of(), List.of(), "");
        return switch (dice.below(5)) {
            case 0 -> dice.pick(OTHERS);
            case 1 ->
                "CREATE TABLE u (c1 " + new RandomColumns(dialect, dice).definition() + ", c2 INT, c3 TEXT, c4 INT, "
                        + clauses.key() + ") " + clauses.option();
            default -> "ALTER TABLE t " + clauses.alteration(table) + dice.maybe(2, ", " + clauses.alteration(table));
        };
    }

    /** Replaces a short stretch by nothing, by a byte, or by a piece of another statement. */
    private static byte[] damaged(byte[] sql, Dice dice) {
        int start = dice.below(sql.length + 1);
        int end = Math.min(sql.length, start + dice.below(dice.oneIn(8) ? 200 : 4));
        byte[] other = dice.oneIn(2) ? statement(dice).getBytes(UTF_8) : new byte[] {(byte) dice.below(256)};
        int from = dice.below(other.length);
        ByteArrayOutputStream result = new ByteArrayOutputStream();
        result.write(sql, 0, start);
        result.write(other, from, dice.below(other.length - from + 1));
        result.write(sql, end, sql.length - end);
        return result.toByteArray();
    }
}
