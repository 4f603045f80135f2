package io.duckula.task.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.source.catalog.TableName;
import io.duckula.common.text.TextFiles;
import io.duckula.plugin.InvalidInputException;
import io.duckula.task.schema.MysqlCatalog;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaScriptTest {
    private static final String DUMP = """
            \uFEFF/*M!999999\\- enable the sandbox mode */
            -- Host: localhost    Database: db
            /*!40101 SET NAMES utf8mb4 */;
            DROP TABLE IF EXISTS `t`;
            /*!40101 SET character_set_client = utf8mb4 */;
            CREATE TABLE `t` ( -- it's; a comment
              `a;` varchar(3) DEFAULT ';\\'' /* ; */
            ) ENGINE=InnoDB DEFAULT CHARSET=latin1;
            /*!40101 SET character_set_client = @saved_cs_client */;
            DELIMITER ;;
            /*!50003 CREATE*/ /*!50017 DEFINER=`a`@`%`*/ /*!50003 TRIGGER x BEFORE INSERT ON t FOR EACH ROW BEGIN DO 1; DROP TABLE t; END */;;
            CREATE PROCEDURE p() BEGIN DO 1; DROP TABLE t; END ;;
            delimiter ;
            CREATE DATABASE /*!32312 IF NOT EXISTS*/ `other` /*!40100 DEFAULT CHARACTER SET gbk */;
            USE `other`;
            CREATE TABLE u (b TEXT)""";

    private final MysqlCatalog catalog = MysqlCatalog.unknown();

    private void load(String script) {
        SchemaScript.load(script.getBytes(UTF_8), "schema.sql", Sql.MYSQL.with("", 0, "utf8mb4"), catalog);
    }

    @Test
    void loadsADump(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("schema.sql"), DUMP.replace("\n", "\r\n"));
        load(new String(TextFiles.readBytes(file, TextFiles.MAX_BYTES), UTF_8));
        assertThat(catalog.entries()).hasSize(2);
        assertThat(Sql.describe(catalog, Sql.name("t"))).isEqualTo("a; varchar(3) latin1");
        assertThat(Sql.describe(catalog, new TableName("other", "u"))).isEqualTo("b text gbk");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            CREATE TABLE t (a INT)                | line 1 of schema.sql cannot be used: it names no database
            USE db;\\nCREATE TABLE t (a ENUM('x)) | line 2 of schema.sql cannot be used: a quote is not closed
            USE db; /* open                       | a comment is not closed
            hello                                 | schema.sql defines no table
            """)
    void refusesWhatItCannotUse(String script, String message) {
        assertThatThrownBy(() -> load(script.translateEscapes()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"x-UTF-16LE-BOM, utf8mb4", "UTF-16, utf8mb4", "GBK, gbk"})
    void loadsAFileInAnotherEncoding(String encoding, String declared, @TempDir Path folder) throws IOException {
        String script = "SET NAMES " + declared + ";\r\nUSE db;\r\nCREATE TABLE t (名称 INT);\r\n";
        Path file = Files.writeString(folder.resolve("schema.sql"), script, Charset.forName(encoding));
        int size = (int) Files.size(file);

        SchemaScript.load(TextFiles.readBytes(file, size), "schema.sql", Sql.MYSQL.with("", 0, "utf8mb4"), catalog);

        assertThat(Sql.describe(catalog, Sql.name("t"))).isEqualTo("名称 int");
        assertThatThrownBy(() -> TextFiles.readBytes(file, size - 1)).hasMessageContaining("larger than");
    }

    @ParameterizedTest
    @CsvSource({"UTF-16LE", "X-UTF-32LE-BOM"})
    void refusesAFileInAWideEncodingThatIsNotMarkedAsUtf16(String encoding, @TempDir Path folder) throws IOException {
        Path file =
                Files.writeString(folder.resolve("schema.sql"), "CREATE TABLE db.t (a INT)", Charset.forName(encoding));

        assertThatThrownBy(() -> TextFiles.readBytes(file, TextFiles.MAX_BYTES))
                .hasMessageContainingAll("schema.sql:1: ", "Save the file as UTF-8");
    }

    @Test
    void refusesNamesInAnEncodingThatIsNotDeclared() {
        byte[] script = "CREATE TABLE db.u (a INT COMMENT '名称');\nCREATE TABLE db.t (a ENUM('名称')) CHARSET=utf8mb4"
                .getBytes(Charset.forName("GBK"));

        assertThatThrownBy(() -> SchemaScript.load(script, "schema.sql", Sql.MYSQL.with("", 0, "utf8mb4"), catalog))
                .hasMessageContainingAll("line 2 of schema.sql", "save the file as UTF-8");
    }
}
