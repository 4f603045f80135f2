package io.duckula.task.schema;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.source.catalog.TableName;
import io.duckula.sandbox.MysqlServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class CatalogReaderIT {
    private static MysqlServer server;
    private static String version;

    @BeforeAll
    static void startServer() {
        server = MysqlServer.start();
        version = server.queryString("SELECT VERSION()");
        server.execute(
                "CREATE DATABASE `it's` CHARSET utf8mb4",
                "CREATE DATABASE other CHARSET gbk",
                "CREATE TABLE other.t (a INT)");
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    private static TableSchema read(String table, String... statements) throws SQLException {
        try (Connection connection = server.connect()) {
            Queries queries = new Queries(connection);
            queries.execute("USE `it's`");
            for (String statement : statements) {
                queries.execute(statement);
            }
            return requireNonNull(CatalogReader.read(connection, "it's"::equals).find(new TableName("it's", table)));
        }
    }

    @Test
    void listsTheTablesOfWantedDatabasesOnly() throws SQLException {
        server.execute("CREATE VIEW `it's`.v AS SELECT 1");
        try (Connection connection = server.connect()) {
            MysqlCatalog catalog = CatalogReader.read(connection, name -> !name.equals("other"));
            assertThat(catalog.isAbsent(new TableName("it's", "v"))).isTrue();
            assertThat(catalog.database("other")).isEqualTo(new DatabaseState("gbk", false));
            assertThat(catalog.entries().keySet())
                    .allMatch(name -> name.database().equals("it's"));
            assertThat(catalog.takeDelta().isEmpty()).isTrue();
        }
    }

    @Test
    void keepsTablesApartThatDifferOnlyInCase() throws SQLException {
        TableSchema lower = read("twin", "CREATE TABLE twin (a INT PRIMARY KEY)", "CREATE TABLE TWIN (b INT, c INT)");
        assertThat(lower.columns()).extracting(ColumnSchema::name).containsExactly("a");
        assertThat(read("TWIN").columns()).extracting(ColumnSchema::name).containsExactly("b", "c");
    }

    @Test
    void picksTheFirstNotNullUniqueKeyInTheServersOrder() throws SQLException {
        assertThat(read(
                                "keyed",
                                "CREATE TABLE keyed (a INT, b INT NOT NULL, c INT NOT NULL, UNIQUE a (a), UNIQUE z (c, b), UNIQUE m (b))")
                        .keyNames())
                .containsExactly("c", "b");
    }

    @Test
    void recoversLabelsThatTheServerShowsWithAQuestionMarkOrDoubtsThem() throws SQLException {
        List<ColumnSchema> columns = read(
                        "moods",
                        "CREATE TABLE moods (e ENUM('it''s\\\\', '😀', 'why?', '😁'), s SET('a', '😀', '😁x')) COLLATE utf8mb4_bin",
                        "INSERT INTO moods VALUES (2, 7), (3, 0)")
                .columns();
        assertThat(columns.get(0).labels()).startsWith("it's\\", "😀", "why?");
        assertThat(columns.get(0).doubtfulLabels()).isEqualTo(version.contains("MariaDB") ? Set.of() : Set.of(3));
        assertThat(columns.get(1).labels()).containsExactly("a", "😀", "😁x");
        assertThat(columns.get(1).doubtfulLabels()).isEmpty();
    }

    @Test
    void seesWhatTheServerHides() throws SQLException {
        if (version.contains("MariaDB")) {
            TableSchema versioned =
                    read("hidden", "CREATE TABLE hidden (id INT PRIMARY KEY, j JSON UNIQUE) WITH SYSTEM VERSIONING");
            assertThat(versioned.columns()).extracting(ColumnSchema::dataType).containsExactly("int", "longtext");
            assertThat(versioned.keyNames()).containsExactly("id");
            assertThat(versioned.hiddenColumns()).isEqualTo(3);
            assertThat(read("counter", "CREATE SEQUENCE counter").isSequence()).isTrue();
        } else if (version.startsWith("5.")) {
            assertThat(read("hidden", "CREATE TABLE hidden (a INT)").hiddenColumns())
                    .isZero();
        } else {
            TableSchema generated = read(
                    "hidden",
                    "SET sql_generate_invisible_primary_key = ON",
                    "CREATE TABLE hidden (a INT)",
                    "SET show_gipk_in_create_table_and_information_schema = OFF");
            assertThat(generated.keyNames()).containsExactly("my_row_id");
            TableSchema indexed =
                    read("indexed", "CREATE TABLE indexed (a INT, KEY ((a + 1)))", "ALTER TABLE indexed ADD b INT");
            assertThat(indexed.columns()).extracting(ColumnSchema::name).containsExactly("a", "b");
        }
    }

    @Test
    void readsForeignKeysWithNothingButSelect() throws SQLException {
        server.execute(
                "USE other",
                "CREATE TABLE parent (id INT PRIMARY KEY)",
                "CREATE TABLE child (a INT, b INT, CONSTRAINT `x``y` FOREIGN KEY (a) REFERENCES parent (id) ON DELETE CASCADE,"
                        + " CONSTRAINT z FOREIGN KEY (b) REFERENCES parent (id))",
                "CREATE USER reader@'%'",
                "GRANT SELECT ON other.* TO reader@'%'");
        try (Connection connection =
                DriverManager.getConnection("jdbc:mariadb://127.0.0.1:" + server.port() + "/?user=reader")) {
            TableSchema child = requireNonNull(
                    CatalogReader.read(connection, "other"::equals).find(new TableName("other", "child")));
            assertThat(child.foreignKeys()).containsExactly(new ForeignKey("x`y", true), new ForeignKey("z", false));
        }
    }
}
