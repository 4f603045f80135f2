package io.duckula.task.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.task.schema.DatabaseState;
import io.duckula.task.schema.MysqlCatalog;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApplyTest {
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, a INT, b VARCHAR(5)) CHARSET latin1;";

    private final Sql sql = new Sql(Sql.MYSQL);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            a SERIAL                                          | a bigint unsigned! key [a]
            a FLOAT(25), b FLOAT(24), c REAL(5,2), d DEC      | a double, b float, c double(5,2), d decimal(10,0)
            a TEXT(63), b TEXT(64), c BLOB(65536)             | a tinytext utf8mb4, b text utf8mb4, c mediumblob
            a NCHAR VARYING(2), b CHAR ASCII, c CHAR(2) BYTE  | a varchar(2) utf8mb3, b char(1) latin1, c binary(2)
            a TEXT COLLATE gbk_bin, b TEXT CHARSET binary     | a text gbk, b blob
            a INT(4) ZEROFILL DEFAULT -1.5e+3 NOT NULL        | a int unsigned zerofill!
            a ENUM('x  ', 0x41, '中') CHARSET latin1          | a enum('x','A','?') latin1
            1st INT /*!50000 UNSIGNED */ /*!90000 , b INT */  | 1st int unsigned
            a INT /*M!100000 UNSIGNED */ /*!080000 NOT NULL*/ | a int!
            a INT UNIQUE, b INT NOT NULL, UNIQUE (b)          | a int, b int! key [b]
            a TEXT NOT NULL, b INT NOT NULL, UNIQUE (a(3)), UNIQUE (b) | a text utf8mb4!, b int! key [b]
            a INT, b INT, PRIMARY KEY (B, a)                  | a int!, b int! key [b, a]
            a INT AS (1) NOT NULL UNIQUE, b INT NOT NULL UNIQUE | a int!, b int! key [b]
            a INT, a INT                                      | unknown
            a QUATERNION                                      | unknown
            """)
    void definesColumns(String elements, String expected) {
        sql.run("CREATE TABLE t (" + elements + ")");
        assertThat(sql.describe("t")).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            CHANGE a b INT, CHANGE b a TEXT                 | id int!, b int, a text latin1 key [id]
            ADD x INT AFTER y, CHANGE a y INT               | id int!, y int, x int, b varchar(5) latin1 key [id]
            DROP a, ADD a DATE FIRST, MODIFY ID BIGINT      | a date, ID bigint!, b varchar(5) latin1 key [ID]
            ADD c TEXT, DEFAULT CHARSET gbk, DROP a         | id int!, b varchar(5) latin1, c text gbk key [id]
            CONVERT TO CHARSET DEFAULT, DROP PRIMARY KEY    | id int!, a int, b varchar(5) utf8mb4
            DROP id, DROP b PARTITION BY HASH (a)           | a int
            DROP nothing                                    | unknown
            SPLIT COLUMN a                                  | unknown
            """)
    void judgesClausesAgainstTheOldTable(String clauses, String expected) {
        sql.run(TABLE + "ALTER TABLE t " + clauses);
        assertThat(sql.describe("t")).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ALTER TABLE t ADD c INT DEFAULT NULL, MODIFY a BIGINT, MODIFY b TEXT | ALTER t
            ALTER TABLE t CONVERT TO CHARSET utf8mb4, ADD KEY (a)         | ALTER t
            ALTER TABLE t ADD c INT DEFAULT 1                             | ALTER t columns:db.t
            ALTER TABLE t ADD c INT NOT NULL                              | ALTER t columns:db.t
            ALTER TABLE t DROP a                                          | ALTER t columns:db.t
            ALTER TABLE t RENAME COLUMN a TO z                            | ALTER t columns:db.t
            ALTER TABLE t MODIFY a DECIMAL(12,2)                          | ALTER t columns:db.t
            ALTER TABLE t MODIFY b VARBINARY(5)                           | ALTER t columns:db.t
            ALTER TABLE t DROP PRIMARY KEY                                | ALTER t key:db.t
            ALTER IGNORE TABLE t ADD UNIQUE (a)                           | ALTER t alter-ignore:db.t
            ALTER TABLE t ENGINE = BLACKHOLE                              | ALTER t engine:db.t
            ALTER TABLE t ADD FOREIGN KEY (a) REFERENCES u (a) ON DELETE SET NULL | ALTER t cascade:db.t
            ALTER TABLE t ADD FOREIGN KEY (a) REFERENCES u (a)            | ALTER t
            ALTER TABLE t TRUNCATE PARTITION p0, p1                       | ALTER t partition:db.t
            ALTER TABLE t IMPORT TABLESPACE                               | ALTER t partition:db.t
            ALTER TABLE t EXCHANGE PARTITION p WITH TABLE u               | ALTER t partition:db.t, ALTER u partition:db.u
            ALTER TABLE t CONVERT PARTITION p TO TABLE n                  | ALTER t partition:db.t, CREATE n partition:db.n
            ALTER TABLE t CONVERT TABLE u TO PARTITION p VALUES IN (1)    | ALTER t partition:db.t, DROP u drop:db.u
            ALTER TABLE t REORGANIZE PARTITION p INTO (PARTITION q VALUES IN (1)) | ALTER t partition:db.t
            ALTER TABLE t REORGANIZE PARTITION p INTO (PARTITION q VALUES LESS THAN (1)) | ALTER t
            ALTER TABLE t RENAME n                                        | RENAME t rename:db.t rename:db.n
            ALTER TABLE t RENAME n, ADD c INT                             | ALTER t, RENAME t rename:db.t rename:db.n
            RENAME TABLE a_view TO other_view, u TO n                     | RENAME u rename:db.u rename:db.n
            TRUNCATE t                                                    | TRUNCATE t truncate:db.t
            DROP TABLE IF EXISTS nothing, u                               | DROP u drop:db.u
            DROP DATABASE db                                              | DROP t drop:db.t, DROP u drop:db.u
            CREATE OR REPLACE TABLE u (b INT)                             | DROP u drop:db.u, CREATE u
            """)
    void reportsEffectsAndDrift(String ddl, String expected) {
        List<Effect> effects = sql.run(TABLE + "CREATE TABLE u (a INT);" + ddl);
        assertThat(effects.stream()
                        .map(effect -> effect.kind() + " " + effect.table().table()
                                + effect.drifts().stream()
                                        .map(drift -> " " + drift.key())
                                        .collect(Collectors.joining()))
                        .collect(Collectors.joining(", ")))
                .isEqualTo(expected);
        assertThat(effects).allMatch(effect -> effect.failure() == null);
        assertThat(effects)
                .flatMap(Effect::drifts)
                .filteredOn(drift ->
                        drift.key().startsWith("partition") || drift.key().startsWith("cascade"))
                .allSatisfy(drift -> assertThat(drift.message())
                        .contains(drift.key().substring(0, drift.key().indexOf(':'))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ALTER TABLE t ADD x INT NOT NULL UNIQUE FIRST, ADD KEY (a), DEFAULT CHARSET gbk | true
            ALTER TABLE t RENAME COLUMN a TO b, RENAME COLUMN b TO a, RENAME n              | true
            RENAME TABLE t TO x, x TO y                                                     | true
            ALTER TABLE t DROP PARTITION p                                                  | true
            CREATE TABLE IF NOT EXISTS t (z INT)                                            | true
            TRUNCATE t                                                                      | true
            ALTER TABLE t MODIFY a BIGINT                                                   | false
            ALTER TABLE t DROP a                                                            | false
            ALTER TABLE t DROP PRIMARY KEY                                                  | false
            ALTER TABLE t ADD IF NOT EXISTS a INT                                           | false
            ALTER TABLE t CONVERT TO CHARSET gbk                                            | false
            DROP TABLE t                                                                    | false
            DROP DATABASE db                                                                | false
            """)
    void undoesExactlyOrNotAtAll(String ddl, boolean reversible) {
        sql.run(TABLE);
        String before = sql.describe("t");
        sql.run(ddl);
        sql.undo(ddl);
        assertThat(sql.describe("t")).isEqualTo(reversible ? before : "unknown");
    }

    @Test
    void keepsAGeneratedPrimaryKeyFirstWhileItIsInvisible() {
        sql.run(
                "CREATE TABLE t (my_row_id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT /*!80023 INVISIBLE */, PRIMARY KEY (my_row_id));"
                        + "ALTER TABLE t ADD a INT FIRST, ALTER my_row_id SET VISIBLE; ALTER TABLE t ADD b INT FIRST");
        assertThat(sql.describe("t")).isEqualTo("b int, my_row_id bigint unsigned!, a int key [my_row_id]");
    }

    @Test
    void followsMariaDbsOwnSyntax() {
        Sql maria = new Sql(Sql.MARIADB);
        maria.run(
                "CREATE TABLE t (a JSON /*!80000 NOT NULL */ UNIQUE, b INT /*M!100000 UNSIGNED */) WITH SYSTEM VERSIONING;"
                        + "ALTER TABLE t NOWAIT ADD IF NOT EXISTS b DATE, DROP IF EXISTS z, ADD c UUID");
        assertThat(maria.describe("t")).isEqualTo("a longtext utf8mb4, b int unsigned, c uuid");
        assertThat(requireNonNull(maria.catalog.find(Sql.name("t"))).hiddenColumns())
                .isEqualTo(3);
    }

    @Test
    void makesTheColumnsOfAPeriodNotNull() {
        Sql maria = new Sql(Sql.MARIADB);
        maria.run(
                "CREATE TABLE t (id INT, s DATE, e DATE, PERIOD FOR stay (s, e), PRIMARY KEY (id, stay WITHOUT OVERLAPS))");
        assertThat(maria.describe("t")).isEqualTo("id int!, s date!, e date! key [id, e, s]");
    }

    @Test
    void doubtsTheLabelsThatAConversionGarbles() {
        sql.run("CREATE TABLE t (a ENUM('plain', 'é')) CHARSET latin1; ALTER TABLE t CONVERT TO CHARSET utf8mb4");
        assertThat(requireNonNull(sql.catalog.find(Sql.name("t")))
                        .columns()
                        .get(0)
                        .doubtfulLabels())
                .containsExactly(1);
    }

    @Test
    void tellsATemporaryTableFromTheLastingOneThatItHides() {
        sql.run("CREATE TABLE t (a INT)");
        DdlSession flagged = new DdlSession("db", 0, "utf8mb4", "", 80402, false, null, true, false);
        List<Effect> effects = Stream.of(
                        "TRUNCATE scratch",
                        "CREATE TEMPORARY TABLE t SELECT 1",
                        "ALTER TABLE t ADD b INT",
                        "TRUNCATE t",
                        "DROP /*!40005 TEMPORARY */ TABLE IF EXISTS u, t",
                        "ALTER TABLE t ADD c INT")
                .flatMap(ddl -> Statement.parse(ddl.getBytes(UTF_8), flagged).applyTo(sql.catalog).stream())
                .toList();
        assertThat(effects).hasSize(1);
        assertThat(sql.describe("t")).isEqualTo("a int, c int");
        sql.undo("CREATE TEMPORARY TABLE t SELECT 1");
        assertThat(sql.describe("t")).isEqualTo("unknown");
    }

    @Test
    void doesNotApplyAStatementThatFailed() {
        sql.run(TABLE + "CREATE TABLE u (a INT)");
        Statement.parse("ALTER TABLE t ADD c INT".getBytes(UTF_8), Sql.MARIADB, 1317)
                .applyTo(sql.catalog);
        Statement.parse("CREATE OR REPLACE TABLE u (b INT)".getBytes(UTF_8), Sql.MARIADB, 1005)
                .applyTo(sql.catalog);
        assertThat(sql.catalog.whyUnknown(Sql.name("t"))).contains("error 1317");
        assertThat(sql.describe("u")).isEqualTo("absent");
    }

    @Test
    void takesIfNotExistsAtItsWordOnlyWithoutAServer() {
        MysqlCatalog files = MysqlCatalog.unknown();
        sql.catalog.putDatabase("db", DatabaseState.UNKNOWN);
        for (MysqlCatalog catalog : List.of(files, sql.catalog)) {
            Sql.parse("CREATE DATABASE IF NOT EXISTS db CHARSET gbk").applyTo(catalog);
            Sql.parse("CREATE TABLE IF NOT EXISTS t (a TEXT)").applyTo(catalog);
        }
        assertThat(Sql.describe(files, Sql.name("t"))).isEqualTo("a text gbk");
        assertThat(sql.describe("t")).isEqualTo("unknown");
    }

    @Test
    void namesTablesAsAServerThatIgnoresCaseDoes() {
        MysqlCatalog catalog = MysqlCatalog.empty(true);
        Sql.parse("CREATE TABLE Db.T (a INT)").applyTo(catalog);
        assertThat(Sql.parse("RENAME TABLE DB.t TO db.U").applyTo(catalog))
                .singleElement()
                .satisfies(effect -> assertThat(effect.renamedTo()).isEqualTo(Sql.name("u")));
    }

    @Test
    void tellsTheNewNamesOfColumns() {
        assertThat(renamedBy(TABLE + "ALTER TABLE t RENAME COLUMN A TO b, CHANGE b a TEXT, MODIFY id BIGINT"))
                .isEqualTo(Map.of("a", "b", "b", "a"));
        assertThat(renamedBy("ALTER TABLE t CHANGE IF EXISTS gone x INT, RENAME COLUMN IF EXISTS lost TO y"))
                .isEmpty();
        sql.catalog.putUnknown(Sql.name("t"), "of a test");
        assertThat(renamedBy("ALTER TABLE t CHANGE a c INT, RENAME TO u")).isEqualTo(Map.of("a", "c"));
    }

    private Map<String, String> renamedBy(String script) {
        return sql.run(script).get(0).renamedColumns();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE TABLE u LIKE t; ALTER TABLE t EXCHANGE PARTITION p WITH TABLE u
            ALTER TABLE t CONVERT PARTITION p TO TABLE u
            CREATE TABLE u LIKE t; ALTER TABLE t CONVERT TABLE u TO PARTITION p VALUES LESS THAN (9)
            """)
    void tellsEachSideOfAnExchangeOfTheOther(String script) {
        assertThat(new Sql(Sql.MARIADB).run(TABLE + script))
                .map(effect -> effect.table() + " with " + effect.exchangedWith())
                .containsExactly("db.t with db.u", "db.u with db.t");
    }
}
