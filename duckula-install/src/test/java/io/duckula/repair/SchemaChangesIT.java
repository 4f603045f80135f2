package io.duckula.repair;

import static io.duckula.repair.RepairRig.CONSUMER;
import static io.duckula.repair.RepairRig.TASK;
import static io.duckula.repair.RepairRig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.request.RequestStatus;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.sandbox.MysqlServer;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code onSchemaChange} carries over to a copy, and what it leaves. {@link RandomMigrationsIT} has the many ordinary cases. */
class SchemaChangesIT extends RepairTests {
    private static final String ALL = "rules: \"NAME`*`{'dbtb':'NAME_copy.*'}\"";

    private void inTarget(String... statements) {
        rig.target.execute(Stream.concat(Stream.of("CREATE SCHEMA IF NOT EXISTS NAME_copy"), Stream.of(statements))
                .map(sql -> sql.replace("NAME", rig.name))
                .toArray(String[]::new));
    }

    private void middleware(String members) {
        rig.apply("{kind: middleware, id: m, " + rig.target.middleware().replace("createTables: true", members) + "}");
    }

    private Map<String, String> columnsOfCopy(String table) {
        return Shapes.of(rig.target.database(), rig.name + "_copy", table);
    }

    private void awaitCopied(String table) {
        eventually(() -> {
            rig.throwIfFailed();
            Shapes.assertCopied(rig, table);
        });
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, false", "POSTGRES, false", "MYSQL, true"})
    void aTableOfTheUsersFollowsAndKeepsItsOwnColumn(Target target, boolean throughTopic) {
        rig = new RepairRig(data, target);
        rig.sql("ALTER TABLE t ADD gone INT, ADD n INT NOT NULL DEFAULT 1");
        inTarget(
                "CREATE TABLE NAME_copy.t (id INT PRIMARY KEY, note VARCHAR(20), gone INT, n INT NOT NULL, own INT DEFAULT 9)");
        middleware("onSchemaChange: apply");
        if (throughTopic) {
            rig.declareConsumer("", ALL);
            rig.start(TASK, CONSUMER);
        } else {
            rig.declareTask(ALL);
            rig.start(TASK);
        }
        eventually(() -> assertThat(rig.inTarget("t")).hasSize(20));

        rig.sql(
                "ALTER TABLE t DROP gone, CHANGE note remark VARCHAR(40), MODIFY n BIGINT, ADD later INT",
                "INSERT INTO t VALUES (21, REPEAT('x', 40), NULL, 3)",
                "ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (id, remark)",
                "RENAME TABLE t TO u",
                "INSERT INTO u VALUES (22, 'y', 1 << 40, 3)");

        rig.awaitEqual("u", "(SELECT *, 9 AS own FROM NAME.u) u");
        eventually(() -> assertThat(columnsOfCopy("u")).containsOnlyKeys("id", "remark", "n", "later", "own"));
        assertThat(Shapes.keyOf(target.database(), rig.name + "_copy", "u")).containsOnly("id", "remark");
        assertThat(columnsOfCopy("t")).isEmpty();
    }

    @Test
    void aConsumerKeepsAnAlterUntilItHearsOfTheRenameThatFollowed() {
        rig = new RepairRig(data, Target.MYSQL);
        rig.sql("ALTER TABLE t ADD n INT NOT NULL DEFAULT 1");
        inTarget("CREATE TABLE NAME_copy.t (id INT PRIMARY KEY, note VARCHAR(20), n INT NOT NULL)");
        middleware("onSchemaChange: apply");
        rig.declareConsumer("", ALL);
        rig.start(TASK, CONSUMER);
        rig.awaitEqual("t");
        rig.stop(CONSUMER);
        rig.sql("ALTER TABLE t MODIFY n BIGINT");
        eventually(() -> assertThat(rig.status(CONSUMER).requests())
                .extracting(RequestStatus::cause)
                .contains("schema"));
        rig.stop(TASK);
        rig.sql("RENAME TABLE t TO u", "INSERT INTO u VALUES (21, 'x', NULL), (22, 'y', 1 << 40)");
        rig.start(CONSUMER);
        eventually(() -> assertThat(rig.causes(CONSUMER)).contains("schema"));

        rig.start(TASK);

        rig.awaitEqual("u");
    }

    @Test
    void aWiderTypeAndAnEmptyColumnCostNoRepair() {
        load(Target.POSTGRES, "");

        rig.sql("ALTER TABLE t MODIFY id BIGINT, ADD extra INT", "INSERT INTO t VALUES (1 << 40, 'n', 1)");

        awaitCopied("t");
        rig.awaitEqual("t");
        assertThat(rig.causes(TASK)).containsExactly("first-load");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRES"})
    void aKeyOnANewColumnEmptiesTheCopyAndLoadsItAgain(Target target) {
        load(target, "");

        rig.sql(
                "ALTER TABLE t DROP PRIMARY KEY, ADD serial INT AUTO_INCREMENT PRIMARY KEY FIRST, ADD twice INT AS (id * 2) STORED");

        awaitCopied("t");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRES"})
    void aConsumerEmptiesTheCopyOfADroppedTableWhoseKeyHadChanged(Target target) {
        rig = new RepairRig(data, target);
        rig.sql(
                "ALTER TABLE t ADD code VARBINARY(4) NOT NULL DEFAULT 'x', ADD at TIMESTAMP NOT NULL DEFAULT '2026-01-02 03:04:05'");
        rig.declareConsumer("", ALL);
        rig.start(TASK, CONSUMER);
        eventually(() -> assertThat(rig.inTarget("t")).hasSize(20));
        rig.sql("ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (code, at, id)");
        eventually(() -> assertThat(Shapes.keyOf(target.database(), rig.name + "_copy", "t"))
                .hasSize(3));

        rig.sql("DROP TABLE t");

        rig.awaitRows("t", Map.of());
    }

    @Test
    void aCopyThatMayHoldOtherRowsIsNotEmptiedForANewKey() {
        rig = new RepairRig(data, Target.MYSQL);
        Target.MYSQL.addStranger(rig.name, "t");
        rig.declareTask(ALL);
        rig.start(TASK);
        eventually(() -> assertThat(rig.warnings(TASK)).containsExactly("foreign:NAME.t"));

        rig.sql("ALTER TABLE t DROP PRIMARY KEY, ADD serial INT AUTO_INCREMENT PRIMARY KEY");

        assertThat(rig.failure(TASK)).contains("area-not-owned");
        assertThat(rig.inTarget("t")).hasSize(21);
    }

    @Test
    void aNewJobDropsNoColumnFromAFormerArchive() {
        load(Target.MYSQL, ", onDrift: keep");
        rig.sql("ALTER TABLE t DROP note", "INSERT INTO t VALUES (21)");
        eventually(() -> assertThat(rig.inTarget("t")).containsKey("21"));
        rig.stop(TASK);
        Target.MYSQL.addStranger(rig.name, "t");
        rig.apply(
                "{kind: task, id: t, instance: i, middleware: m, onDrift: keep, rules: \"NAME`other`{}\"}",
                "{kind: task, id: later, instance: i, middleware: m, " + rig.rules("t") + "}");
        SpecKey later = new SpecKey(Kind.TASK, "later");

        rig.start(later);

        eventually(() -> assertThat(rig.causes(later)).contains("first-load"));
        assertThat(rig.inTarget("t").get("1")).containsEntry("note", "n1");
    }

    @Test
    void anArchiveIsOnlyWidened() {
        load(Target.MYSQL, ", onDrift: keep");

        rig.sql(
                "DELETE FROM t WHERE id > 1",
                "ALTER TABLE t CHANGE note remark VARCHAR(5), MODIFY id BIGINT",
                "ALTER TABLE t MODIFY id SMALLINT");

        rig.awaitRows("t", Map.of("1", Map.of("id", "1", "note", "n1", "remark", "n1")));
        assertThat(columnsOfCopy("t")).containsEntry("id", "bigint");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRES"})
    void aColumnThatShardsDropStaysAndIsEmptiedWhenItComesBack(Target target) {
        rig = new RepairRig(data, target);
        rig.create("s_0", 1, 3);
        rig.create("s_1", 4, 6);
        rig.declareTask(rig.rules("s_"));
        rig.start(TASK);
        rig.awaitEqual("s", "(SELECT * FROM NAME.s_0 UNION SELECT * FROM NAME.s_1) s");

        rig.sql("ALTER TABLE s_0 DROP note", "INSERT INTO s_0 VALUES (7)");
        eventually(() -> assertThat(rig.causes(TASK)).contains("columns"));
        assertThat(rig.inTarget("s").get("4")).containsEntry("note", "n4");
        rig.sql("ALTER TABLE s_0 ADD note INT", "INSERT INTO s_0 VALUES (8, 123456)");

        rig.awaitEqual("s", "(SELECT * FROM NAME.s_0 UNION SELECT * FROM NAME.s_1) s");
    }

    @Test
    void withStopTheJobGoesOnWhileTheTargetFits() {
        rig = new RepairRig(data, Target.MYSQL);
        middleware("createTables: true, onSchemaChange: stop");
        rig.declareTask(ALL);
        rig.start(TASK);
        rig.awaitEqual("t");

        rig.sql("ALTER TABLE t MODIFY note VARCHAR(40)", "INSERT INTO t VALUES (21, 'fits')");
        rig.awaitEqual("t");
        rig.sql("ALTER TABLE t ADD extra INT", "INSERT INTO t VALUES (22, 'n', 1)");

        assertThat(rig.failure(TASK)).contains("lacks the columns [extra]");
        assertThat(rig.inTarget("t")).hasSize(21);
        assertThat(rig.warnings(TASK)).isEmpty();
    }

    @Test
    void ddlInAPurgedStretchIsMadeUpFor() {
        try (MysqlServer own = MysqlServer.builder().serverId(18).start()) {
            rig = new RepairRig(data, Target.POSTGRES, own);
            rig.declareTask(ALL);
            rig.start(TASK);
            rig.awaitEqual("t");
            rig.stop(TASK);
            rig.sql(
                    "ALTER TABLE t CHANGE note remark VARCHAR(20) NOT NULL, DROP PRIMARY KEY, ADD PRIMARY KEY (remark)",
                    "FLUSH BINARY LOGS");
            eventually(() -> {
                own.execute("PURGE BINARY LOGS TO '" + own.position().split(":")[0] + "'");
                assertThat(own.query("SHOW BINARY LOGS")).hasSize(1);
            });
            rig.sql("INSERT INTO t VALUES (21, 'new')");

            rig.start(TASK);

            awaitCopied("t");
            rig.stop(TASK);
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, GRANT ALTER ON", "POSTGRES, OWNER TO"})
    void anAccountThatMayNotAlterGetsTheGrantAndAnUntouchedTable(Target target, String cure) {
        rig = new RepairRig(data, target);
        boolean mysql = target == Target.MYSQL;
        inTarget(
                "CREATE TABLE NAME_copy.t (id INT PRIMARY KEY, note VARCHAR(20))",
                "CREATE USER NAME",
                mysql
                        ? "GRANT SELECT, INSERT, UPDATE, DELETE, CREATE ON NAME_copy.* TO NAME"
                        : "GRANT ALL ON SCHEMA NAME_copy TO NAME; GRANT ALL ON NAME_copy.t TO NAME");
        rig.apply("{kind: middleware, id: m, " + target.middleware().replaceFirst("user: \\w+", "user: NAME") + "}");
        rig.declareTask(ALL);
        rig.start(TASK);
        rig.awaitEqual("t");
        Map<String, Map<String, String>> before = rig.inTarget("t");

        rig.sql("ALTER TABLE t DROP PRIMARY KEY, DROP note, ADD serial INT AUTO_INCREMENT PRIMARY KEY");

        assertThat(rig.failure(TASK)).contains("jdbc-grant", cure);
        assertThat(rig.inTarget("t")).isEqualTo(before);
        inTarget(mysql ? "GRANT ALTER ON NAME_copy.* TO NAME" : "ALTER TABLE NAME_copy.t OWNER TO NAME");
        rig.start(TASK);
        awaitCopied("t");
        rig.sql("RENAME TABLE t TO u");
        if (mysql) {
            assertThat(rig.failure(TASK)).contains("GRANT DROP");
            assertThat(rig.inTarget("t")).hasSize(20);
        } else {
            awaitCopied("u");
        }
    }
}
