package io.duckula.task.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.sandbox.MysqlServer;
import io.duckula.task.schema.MysqlCatalog;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Runs DDL on a real server, follows what it logs, and compares the catalog with the server's after every statement.
 * {@code -Dduckula.seeds=4,5} and {@code -Dduckula.steps=2000} search further.
 */
class SchemaTrackingIT {
    private static final List<String> EVERYWHERE = """
            CREATE TABLE base (id INT PRIMARY KEY, e ENUM('😀', 'b') CHARSET utf8mb4, t TEXT, FULLTEXT (t), p POINT NOT NULL, SPATIAL (p))
            CREATE TEMPORARY TABLE base (tmp INT PRIMARY KEY); CREATE TABLE from_temp LIKE base; DROP TABLE base
            CREATE PROCEDURE grow() ALTER TABLE from_temp ADD later INT; CREATE TEMPORARY TABLE scratch (a INT); CALL grow()
            SET binlog_format = STATEMENT; CREATE TEMPORARY TABLE base (a INT); ALTER TABLE base ADD b INT; DROP TABLE base
            CREATE TABLE logs (id INT PRIMARY KEY) PARTITION BY RANGE (id) (PARTITION p0 VALUES LESS THAN (9), PARTITION p1 VALUES LESS THAN (99))
            CREATE TABLE staging (id INT PRIMARY KEY); ALTER TABLE logs EXCHANGE PARTITION p0 WITH TABLE staging
            ALTER TABLE logs REORGANIZE PARTITION p1 INTO (PARTITION p1 VALUES LESS THAN (50), PARTITION p2 VALUES LESS THAN (99))
            ALTER TABLE logs DROP PARTITION p1
            CREATE TABLE child (a INT, FOREIGN KEY (a) REFERENCES parent (id) ON DELETE CASCADE); RENAME TABLE child TO kid
            ALTER TABLE kid ADD UNIQUE (a), DROP FOREIGN KEY kid_ibfk_1
            """.lines().toList();

    private static final List<String> ON_MARIADB = """
            CREATE SEQUENCE counter START WITH 5 INCREMENT BY 2; ALTER SEQUENCE counter RESTART 9; RENAME TABLE counter TO ids
            CREATE TABLE old (id INT PRIMARY KEY DEFAULT NEXT VALUE FOR ids, u TEXT UNIQUE) WITH SYSTEM VERSIONING
            SET system_versioning_alter_history = KEEP; ALTER TABLE old ADD z INT
            ALTER TABLE old DROP SYSTEM VERSIONING
            CREATE TABLE dated (id INT KEY, s TIMESTAMP(6) AS ROW START, e TIMESTAMP(6) AS ROW END, PERIOD FOR SYSTEM_TIME (s, e)) WITH SYSTEM VERSIONING
            CREATE TABLE stays (id INT, s DATE, e DATE, PERIOD FOR stay (s, e), PRIMARY KEY (id, stay WITHOUT OVERLAPS))
            ALTER TABLE logs CONVERT PARTITION p0 TO TABLE split
            ALTER TABLE logs CONVERT TABLE staging TO PARTITION p3 VALUES LESS THAN (200)
            ALTER TABLE IF EXISTS nothing ADD a INT; RENAME TABLE IF EXISTS nothing TO something
            """.lines().toList();

    private static MysqlServer server;

    @BeforeAll
    static void startServer() {
        server = MysqlServer.start();
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @Test
    void followsAndUndoesRandomDdl() throws Exception {
        for (String seed : System.getProperty("duckula.seeds", "1").split(",", -1)) {
            follow(Long.parseLong(seed), Integer.getInteger("duckula.steps", 200));
        }
    }

    @Test
    void followsWhatRandomDdlLeavesOut() throws Exception {
        RandomDdl random = new RandomDdl(0, server, "rare");
        random.createDatabases();
        LoggedStatements log = new LoggedStatements(server, random.version(), random.isMariaDb());
        MysqlCatalog tracked = random.readCatalog();
        List<String> scripts = new ArrayList<>(EVERYWHERE);
        if (random.isMariaDb()) {
            scripts.addAll(ON_MARIADB);
        }
        for (String script : scripts) {
            server.execute(("USE rare;" + script).split(";", -1));
            check(script, log.next("utf8mb4", null), tracked, random.readCatalog());
        }
    }

    private void follow(long seed, int steps) throws Exception {
        RandomDdl random = new RandomDdl(seed, server, "one_" + seed, "two_" + seed);
        LoggedStatements log = new LoggedStatements(server, random.version(), random.isMariaDb());
        MysqlCatalog tracked = random.readCatalog();
        MysqlCatalog start = tracked.copy();
        random.createDatabases();
        List<Statement> history = new ArrayList<>(log.next("utf8mb4", null));
        history.forEach(statement -> statement.applyTo(tracked));
        MysqlCatalog actual = random.readCatalog();
        int accepted = 0;
        for (int count = 0; count < steps; count++) {
            if (count % 10 == 0) {
                random.nextWrite(actual)
                        .ifPresent(write ->
                                assertThat(write.runOn(server)).as("%s", write).isTrue());
            }
            RandomDdl.Step step = random.nextDdl(actual);
            boolean ran = step.runOn(server);
            List<Statement> logged =
                    log.next(step.charset(), step.toString().contains("explicit_defaults") ? Boolean.FALSE : null);
            if (ran || !logged.isEmpty()) {
                accepted++;
                actual = random.readCatalog();
                check("seed " + seed + " step " + count + ": " + step, logged, tracked, actual);
                history.addAll(logged);
            }
        }
        assertThat(accepted).as("statements that the server took").isGreaterThan(steps / 3);
        for (int index = history.size() - 1; index >= 0; index--) {
            history.get(index).undoOn(actual);
        }
        assertThat(actual.snapshot()).as("everything undone").isEqualTo(start.snapshot());
    }

    private void check(String step, List<Statement> logged, MysqlCatalog tracked, MysqlCatalog actual) {
        MysqlCatalog before = tracked.copy();
        logged.forEach(statement -> statement.applyTo(tracked));
        assertThat(logged).as(step).noneMatch(Statement.Unrecognised.class::isInstance);
        List<String> differences = Catalogs.differences(tracked, actual);
        assertThat(differences).as(step).isEmpty();
        MysqlCatalog undone = tracked.copy();
        for (int index = logged.size() - 1; index >= 0; index--) {
            logged.get(index).undoOn(undone);
        }
        assertThat(Catalogs.guesses(undone, before)).as("undoing %s", step).isEmpty();
        logged.forEach(statement -> statement.applyTo(undone));
        assertThat(Catalogs.guesses(undone, tracked)).as("redoing %s", step).isEmpty();
    }
}
