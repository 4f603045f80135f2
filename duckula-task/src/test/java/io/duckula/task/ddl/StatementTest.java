package io.duckula.task.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            BEGIN                                                              | Begin
            start transaction                                                  | Begin
            COMMIT /* xid=3 */                                                 | Commit
            ROLLBACK                                                           | Rollback
            /* nothing */                                                      | Irrelevant
            CREATE DEFINER=`a`@`%` PROCEDURE p() BEGIN DROP TABLE t; END       | Irrelevant
            CREATE OR REPLACE ALGORITHM=MERGE VIEW v AS SELECT 'unclosed       | Irrelevant
            CREATE SPATIAL REFERENCE SYSTEM 1 NAME 'x'                         | Irrelevant
            CREATE TEMPORARY TABLE t (a INT)                                   | Ddl
            DROP /*!40005 TEMPORARY */ TABLE IF EXISTS `t`                     | Ddl
            RENAME USER a TO b                                                 | Irrelevant
            GRANT ALL ON db.t TO a                                             | Irrelevant
            OPTIMIZE TABLE t                                                   | Irrelevant
            ALTER DATABASE db READ ONLY = 1                                    | Irrelevant
            /*!40000 ALTER TABLE t DISABLE KEYS */                             | Ddl
            SET STATEMENT max_statement_time=(1) FOR TRUNCATE t                | Ddl
            TRUNCATE event                                                     | Ddl
            CREATE SPATIAL INDEX i ON t (p)                                    | Ddl
            FLASHBACK TABLE t                                                  | Unrecognised
            CREATE TABLE                                                       | Unrecognised
            """)
    void tellsKindsApart(String sql, String kind) {
        Statement statement = Sql.parse(sql);
        assertThat(statement.getClass().getSimpleName()).isEqualTo(kind);
        assertThat(statement.text()).isEqualTo(sql);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ROLLBACK TO `a``b`", "rollback work to savepoint `a``b`"})
    void readsTheSavepointOfARollback(String sql) {
        assertThat(Sql.parse(sql)).isEqualTo(new Statement.RollbackTo(sql, "a`b"));
    }

    @Test
    void readsASavepoint() {
        assertThat(Sql.parse("SAVEPOINT `x y`")).isEqualTo(new Statement.Savepoint("SAVEPOINT `x y`", "x y"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            XA START X'00FF27',X'',1          | START    | X'00ff27',X'',1
            XA END 'a', 'b', 7                | END      | X'61',X'62',7
            XA COMMIT 0x61 ONE PHASE          | COMMIT   | X'61',X'',1
            xa rollback X'',X'',4294967295    | ROLLBACK | X'',X'',4294967295
            """)
    void makesXidsCanonical(String sql, Statement.Xa.Step step, String xid) {
        assertThat(Sql.parse(sql)).isEqualTo(new Statement.Xa(sql, step, xid));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            INSERT LOW_PRIORITY IGNORE INTO o.t SELECT * FROM u                          | [o.t]              | ROWS
            replace t values ('unclosed                                                  | [db.t]             | ROWS
            LOAD DATA LOCAL INFILE 'INTO TABLE x' IGNORE INTO TABLE `t` (a)              | [db.t]             | ROWS
            /* job */ UPDATE t SET a = (SELECT 1 FROM u), b = 2                          | [db.t]             | ROWS
            UPDATE (a x, b) JOIN (SELECT 1 FROM q) d USING (i, j), o.c SET x.v = 1       | [db.a, db.b, o.c]  | ROWS
            UPDATE a USE INDEX FOR JOIN (i) FORCE KEY FOR ORDER BY (k), b SET v = 1      | [db.a, db.b]       | ROWS
            UPDATE a JOIN b ON a.s = CAST(1 AS CHAR CHARACTER SET gbk), c SET v = 1      | [db.a, db.b, db.c] | ROWS
            DELETE x.* FROM a AS x LEFT JOIN b USING (id) WHERE b.id IS NULL             | [db.a, db.b]       | ROWS
            DELETE FROM x, y USING a x JOIN b y USING (id)                               | [db.a, db.b]       | ROWS
            DELETE FROM x.* USING a x                                                    | [db.a]             | ROWS
            WITH c AS (SELECT 1) DELETE FROM t WHERE a IN (SELECT * FROM c)              | [db.t]             | ROWS
            DELETE FROM t LIMIT 1                                                        | [db.t]             | ROWS
            DELETE FROM `db`.`t` /* generated by server */                               | [db.t]             | DELETE_ALL
            SELECT `db`.`f`(1)                                                           | []                 | ROWS
            DO f()                                                                       | []                 | ROWS
            CREATE TABLE t (a INT) ENGINE InnoDB IGNORE AS SELECT 1                      | [db.t]             | CREATE_SELECT
            CREATE TABLE t (SELECT 1)                                                    | [db.t]             | CREATE_SELECT
            CREATE TABLE t (a INT) PARTITION BY HASH (a) SELECT 1 b                      | [db.t]             | CREATE_SELECT
            """)
    void findsWhatAWriteMayChange(String sql, String tables, Statement.Write.Form form) {
        assertThat(Sql.parse(sql)).isInstanceOfSatisfying(Statement.Write.class, write -> {
            assertThat(write.tables()).hasToString(tables);
            assertThat(write.form()).isEqualTo(form);
        });
    }

    @Test
    void anUnrecognisedStatementMakesTheTablesThatItNamesUnknown() {
        Sql sql = new Sql(Sql.MYSQL);
        List<Effect> effects = sql.run("CREATE TABLE t (a INT); CREATE TABLE u (a INT);FLASHBACK TABLE db.t TO 'u'");
        assertThat(effects)
                .singleElement()
                .satisfies(effect -> assertThat(effect.failure()).contains("FLASHBACK TABLE db.t"));
        assertThat(sql.describe("t")).isEqualTo("unknown");
        assertThat(sql.describe("u")).isEqualTo("a int");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            gbk    | GBK          | CREATE TABLE t (`乣` ENUM('昞') COMMENT '昞', b INT)  | 乣 enum('昞') utf8mb4, b int
            sjis   | Shift_JIS    | CREATE TABLE t (チ ENUM('表', 'ソ'))                   | チ enum('表','ソ') utf8mb4
            big5   | Big5         | CREATE TABLE t (a ENUM('功', '許'))                    | a enum('功','許') utf8mb4
            latin1 | windows-1252 | CREATE TABLE t (größe SET('€') CHARSET latin1)        | größe set('€') latin1
            utf8   | ISO-8859-1   | CREATE TABLE t (a BLOB DEFAULT (_binary'ÿþ'), b INT)  | a blob, b int
            """)
    void readsTheClientsCharset(String charset, String javaCharset, String ddl, String expected) {
        Sql sql = new Sql(Sql.MYSQL);
        Statement.parse(ddl.getBytes(Charset.forName(javaCharset)), Sql.MYSQL.with("db", 0, charset))
                .applyTo(sql.catalog);
        assertThat(sql.describe("t")).isEqualTo(expected);
    }

    @Test
    void readsACreateThatTheServerWroteAsUtf8WithEscapes() {
        Sql sql = new Sql(Sql.MYSQL.with("db", SqlMode.NO_BACKSLASH_ESCAPES.mask(), "latin1"));
        sql.run("CREATE TABLE `t` (\n  `é` enum('a\\nb') DEFAULT NULL\n) START TRANSACTION");
        assertThat(sql.describe("t")).isEqualTo("é enum('a\nb') utf8mb4");
    }
}
