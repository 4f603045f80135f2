package io.duckula.task.ddl;

import io.duckula.common.mysql.schema.Catalog;
import io.duckula.sandbox.MysqlServer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.assertj.core.api.SoftAssertions;

/**
 * Runs DDL on a real server, follows what it logs, and compares the catalog with the server's after every statement.
 * {@code -Dduckula.seeds=4,5} and {@code -Dduckula.steps=2000} search further.
 */
class SchemaTrackingIT {
    private static MysqlServer server;

    private final SoftAssertions softly = new SoftAssertions();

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
            follow(Long.parseLong(seed), Integer.getInteger("duckula.steps", 250));
        }
        softly.assertAll();
    }

    private void follow(long seed, int steps) throws Exception {
        RandomDdl random = new RandomDdl(seed, server, "one_" + seed, "two_" + seed);
        LoggedStatements log = new LoggedStatements(server, random.version(), random.isMariaDb());
        Catalog tracked = random.readCatalog();
        Catalog start = tracked.copy();
        random.createDatabases();
        List<Statement> history = new ArrayList<>(log.next("utf8mb4", null));
        history.forEach(statement -> statement.applyTo(tracked));
        Catalog actual = random.readCatalog();
        int accepted = 0;
        for (int count = 0; count < steps; count++) {
            if (count % 10 == 0) {
                random.nextWrite(actual).ifPresent(write -> softly.assertThat(write.runOn(server)).as("%s", write).isTrue());
            }
            RandomDdl.Step step = random.nextDdl(actual);
            boolean ran = step.runOn(server);
            List<Statement> logged = log.next(step.charset(), step.toString().contains("explicit_defaults") ? Boolean.FALSE : null);
            if (ran || !logged.isEmpty()) {
                accepted++;
                actual = random.readCatalog();
                check("seed " + seed + " step " + count + ": " + step, logged, tracked, actual);
                history.addAll(logged);
            }
        }
        softly.assertThat(accepted).as("statements that the server took").isGreaterThan(steps / 3);
        for (int index = history.size() - 1; index >= 0; index--) {
            history.get(index).undoOn(actual);
        }
        softly.assertThat(actual.snapshot()).as("everything undone").isEqualTo(start.snapshot());
    }

    private void check(String step, List<Statement> logged, Catalog tracked, Catalog actual) {
        Catalog before = tracked.copy();
        logged.forEach(statement -> statement.applyTo(tracked));
        softly.assertThat(logged).as(step).noneMatch(Statement.Unrecognised.class::isInstance);
        List<String> differences = Catalogs.differences(tracked, actual);
        if (!differences.isEmpty()) {
            softly.fail("%s%n%s", step, String.join("\n", differences));
            tracked.apply(actual.snapshot());
            return;
        }
        Catalog undone = tracked.copy();
        for (int index = logged.size() - 1; index >= 0; index--) {
            logged.get(index).undoOn(undone);
        }
        softly.assertThat(Catalogs.guesses(undone, before)).as("undoing %s", step).isEmpty();
        logged.forEach(statement -> statement.applyTo(undone));
        softly.assertThat(Catalogs.guesses(undone, tracked)).as("redoing %s", step).isEmpty();
    }
}
