package io.duckula.repair;

import static io.duckula.repair.RepairRig.CONSUMER;
import static io.duckula.repair.RepairRig.TASK;
import static io.duckula.repair.RepairRig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.source.catalog.TableName;
import io.duckula.sandbox.testing.SharedServers;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A target follows PostgreSQL, also where its log leaves values or whole rows out. */
class PostgresCausesIT extends RepairTests {
    /** Random enough to be stored apart from its row. */
    private static final String LARGE = "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 400) n)";

    private void connect(Target target) {
        rig = new RepairRig(data, target, SharedServers.postgres());
    }

    @ParameterizedTest
    @EnumSource
    void aTaskFollowsWhatIsLoggedAndWhatIsNot(Target target) {
        createTables(target);
        rig.declareTask(rig.rules("t", "ranks", "parts", "log_"));
        rig.start(TASK);
        change();
        assertThat(rig.causes(TASK)).contains("first-load", "truncate", "columns", "rewrite", "partition", "drop");
        assertThat(rig.warnings(TASK)).isEmpty();
        assertThat(rig.differences()).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "ELASTICSEARCH"})
    void soDoesAConsumer(Target target) {
        createTables(target);
        rig.declareConsumer("", rig.rules("t", "ranks", "parts", "log_"));
        rig.start(TASK, CONSUMER);
        change();
        assertThat(rig.warnings(CONSUMER)).isEmpty();
    }

    private void createTables(Target target) {
        connect(target);
        rig.create("log_2024", 1, 5);
        rig.create("log_2025", 6, 9);
        rig.sql(
                "ALTER TABLE t ADD body text",
                "UPDATE t SET body = " + LARGE + " WHERE id < 4",
                "CREATE TABLE ranks (id int PRIMARY KEY DEFERRABLE, note text)",
                "ALTER TABLE ranks REPLICA IDENTITY FULL",
                "CREATE TABLE parts (id int PRIMARY KEY, note text) PARTITION BY RANGE (id)",
                "CREATE TABLE low PARTITION OF parts FOR VALUES FROM (0) TO (5)",
                "CREATE TABLE high PARTITION OF parts DEFAULT");
        rig.insert("ranks", 1, 5);
        rig.insert("parts", 1, 9);
    }

    private void change() {
        awaitAll();
        rig.sql(
                "UPDATE t SET note = 'small' WHERE id IN (1, 9)",
                "UPDATE t SET id = 102 WHERE id = 2",
                "DELETE FROM t WHERE id IN (3, 4)",
                "UPDATE ranks SET id = id + 1",
                "UPDATE parts SET id = 20 WHERE id = 1");
        awaitAll();
        rig.sql(
                "TRUNCATE ranks",
                "ALTER TABLE t ADD n int NOT NULL DEFAULT 7",
                "ALTER TABLE parts DETACH PARTITION low",
                "DROP TABLE log_2024",
                "ALTER TABLE log_2025 ALTER note TYPE varchar(20) USING note || '!'");
        awaitAll();
        rig.awaitEqual("log", "NAME.log_2025");
    }

    private void awaitAll() {
        List.of("t", "ranks", "parts").forEach(rig::awaitEqual);
    }

    @Test
    void aNewTableAndASwappedOneAreLoaded() {
        connect(Target.REDIS);
        rig.declareTask(rig.rules("t", "later"));
        rig.start(TASK);
        rig.awaitEqual("t");

        rig.sql(
                "CREATE TABLE later AS SELECT * FROM t",
                "ALTER TABLE later ADD PRIMARY KEY (id)",
                "UPDATE later SET note = 'new' WHERE id = 1");
        rig.create("shadow", 15, 30);
        rig.sql(
                "BEGIN; ALTER TABLE t rename TO former; ALTER TABLE shadow rename TO t; COMMIT",
                "DELETE FROM t WHERE id = 16",
                "DELETE FROM former");
        rig.awaitEqual("later");
        rig.awaitEqual("t");

        rig.stop(TASK);
        rig.sql("DROP TABLE later", "ALTER TABLE t ADD n int DEFAULT 1");
        rig.create("later", 40, 42);
        rig.start(TASK);
        rig.awaitEqual("later");
        rig.awaitEqual("t");
    }

    @Test
    void aTopicIsSentTheRowsThatANewTableHadBeforeItWasPublished() {
        connect(Target.REDIS);
        rig.declareConsumer("", rig.rules("later") + ", onDrift: stop");
        rig.start(TASK, CONSUMER);
        rig.sql("CREATE TABLE later (id int PRIMARY KEY); INSERT INTO later VALUES (1), (2)");
        eventually(() -> assertThat(rig.engine.job(TASK).requests().ended())
                .anyMatch(request -> request.result().rows() == 2));
        rig.awaitEqual("later");
        assertThat(rig.warnings(TASK)).isEmpty();
    }

    @Test
    void aPartitionThatWasWrittenWhileItWasDetachedIsRepaired() {
        createTables(Target.REDIS);
        rig.declareTask(rig.rules("parts"));
        rig.start(TASK);
        rig.awaitEqual("parts");
        rig.sql(
                "BEGIN",
                "ALTER TABLE parts DETACH PARTITION high",
                "DELETE FROM high WHERE id > 6",
                "ALTER TABLE parts ATTACH PARTITION high DEFAULT",
                "COMMIT");
        rig.awaitEqual("parts");
    }

    @Test
    void entriesMoveWithTheTablesKey() {
        connect(Target.REDIS);
        rig.declareTask(rig.rules("t"));
        rig.start(TASK);
        rig.awaitEqual("t");
        rig.sql("ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (note)", "DELETE FROM t WHERE id > 2");
        eventually(() -> assertThat(rig.inTarget("t")).containsOnlyKeys("n1", "n2"));
    }

    @Test
    void aVacuumAndANewColumnWithoutValuesNeedNoRepair() {
        connect(Target.REDIS);
        rig.declareTask(rig.rules("t", "marker_"));
        rig.start(TASK);
        rig.awaitEqual("t");
        rig.sql("VACUUM FULL t", "CREATE INDEX ON t (note)");
        awaitALook(1);
        rig.sql("ALTER TABLE t ADD n int", "UPDATE t SET n = 1 WHERE id = 1");
        awaitALook(2);

        rig.awaitEqual("t");
        assertThat(rig.engine.job(TASK).requests().ended())
                .filteredOn(request -> !request.cause().equals("first-load"))
                .allSatisfy(request -> assertThat(request.scope().tables())
                        .extracting(TableName::table)
                        .doesNotContain("t")
                        .isNotEmpty());
    }

    /** The look at the catalog that finds a new table has also seen all that came before. */
    private void awaitALook(int number) {
        rig.create("marker_" + number, number, number);
        eventually(() -> assertThat(rig.inTarget("marker")).hasSize(number));
    }

    @Test
    void filtersAndMasksHoldThoughAnOldImageHasOnlyTheKey() {
        connect(Target.REDIS);
        rig.create("wanted", 1, 9);
        rig.sql("ALTER TABLE t ADD secret text DEFAULT 'abc', ADD body text", "UPDATE t SET body = " + LARGE);
        rig.declareTask(rig.rules("t") + """
            , filters: [{table: NAME.t, kind: regular, column: note, value: 'n.*'},
              {table: NAME.t, kind: sql, value: 'select 1 from NAME.wanted where id=@{id}'},
              {table: NAME.t, kind: mask, column: secret, value: clear}]""");
        String passing =
                "(SELECT id, note, body FROM NAME.t WHERE note LIKE 'n%' AND id IN (SELECT id FROM NAME.wanted)) t";
        rig.start(TASK);
        rig.awaitEqual("t", passing);
        rig.sql(
                "UPDATE t SET note = 'out' WHERE id IN (1, 2)",
                "UPDATE t SET note = 'now in' WHERE id IN (2, 3)",
                "DELETE FROM t WHERE id = 4");
        rig.awaitEqual("t", passing);
        rig.sql("UPDATE wanted SET id = id + 10 WHERE id > 7");
        rig.awaitEqual("t", passing);
    }

    @Test
    void aChangeInATableThatAConsumersOwnFilterQueriesIsFollowed() {
        connect(Target.REDIS);
        rig.create("wanted", 1, 5);
        rig.declareConsumer(
                "",
                rig.rules("t")
                        + ", filters: [{table: NAME.t, kind: sql, value: 'select 1 from NAME.wanted where id=@{id}'}]");
        rig.start(TASK, CONSUMER);
        rig.awaitEqual("t", "NAME.t WHERE id <= 5");
        rig.sql("UPDATE wanted SET id = id + 10 WHERE id < 3");
        rig.awaitEqual("t", "NAME.t WHERE id IN (3, 4, 5, 11, 12)");
    }

    @Test
    void aChildIsFoundWithoutItsOldParentButAnotherKeyNeedsTheWholeOldImage() {
        connect(Target.ELASTICSEARCH);
        rig.sql(
                "CREATE TABLE child (id int PRIMARY KEY, parent text)",
                "INSERT INTO child VALUES (1, 'n1'), (2, 'n2')",
                "ALTER TABLE t ADD UNIQUE (note)");
        rig.apply(
                "{kind: index, id: NAME_t, middleware: m, instance: i, table: NAME.t, shards: 3, replicas: 0, children: [{table: NAME.child, foreignKey: parent}]}");
        rig.declareTask("rules: \"NAME`t|child`{'index':'NAME_t','key':'note'}\"");
        rig.start(TASK);
        assertThat(rig.failure(TASK)).contains("REPLICA IDENTITY FULL");

        rig.sql("ALTER TABLE t REPLICA IDENTITY FULL");
        rig.start(TASK);
        eventually(() -> assertThat(rig.inTarget("t")).hasSize(22));
        rig.sql(
                "UPDATE child SET parent = 'n9' WHERE id = 1",
                "DELETE FROM child WHERE id = 2",
                "UPDATE t SET note = 'moved' WHERE id = 5");
        eventually(() -> assertThat(rig.inTarget("t")).hasSize(21).containsKeys("child:1", "moved"));
        assertThat(rig.differences()).isZero();
    }
}
