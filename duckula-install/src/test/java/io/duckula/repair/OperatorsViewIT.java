package io.duckula.repair;

import static io.duckula.repair.RepairRig.CONSUMER;
import static io.duckula.repair.RepairRig.PATIENCE;
import static io.duckula.repair.RepairRig.TASK;
import static io.duckula.repair.RepairRig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.job.JobState;
import io.duckula.common.request.RequestResult;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.BinlogFiles;
import io.duckula.engine.RowInspection.InspectedRow;
import io.duckula.engine.RowInspection.RowField;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;

/** What an operator is told of single rows, dead letters and a silent target, and what is refused before it can fail. */
@Tag("long")
class OperatorsViewIT extends RepairTests {
    private InspectedRow row(int id) {
        return rig.engine.inspect(TASK).run("t", List.of("" + id));
    }

    @ParameterizedTest
    @EnumSource
    void oneRowIsShownFromBothSidesWithoutWhatAFilterHides(Target target) {
        rig = new RepairRig(data, target);
        rig.sql("ALTER TABLE t ADD secret VARCHAR(9) DEFAULT 'hidden'");
        rig.declareTask(rig.rules("t") + ", transforms: [{table: NAME.t, where: 'id != 7', drop: [secret]}]");
        rig.start(TASK);
        rig.awaitEqual("t", "(SELECT id, note FROM NAME.t WHERE id <> 7) x");
        rig.stop(TASK);
        rig.sql(
                "UPDATE t SET note = 'new' WHERE id = 2",
                "DELETE FROM t WHERE id = 3",
                "INSERT INTO t (id) VALUES (30)");

        assertThat(IntStream.of(1, 2, 3, 7, 30, 31).mapToObj(this::row).map(row -> row.source() + " " + row.target()))
                .containsExactly(
                        "PRESENT EQUAL",
                        "PRESENT DIFFERENT",
                        "ABSENT ORPHAN",
                        "FILTERED ABSENT",
                        "PRESENT MISSING",
                        "ABSENT ABSENT");
        assertThat(row(2).fields())
                .containsExactly(new RowField("id", "2", "2", false), new RowField("note", "new", "n2", true));
        assertThat(row(3).fields()).contains(new RowField("note", null, "n3", false));
        assertThat(row(7).fields()).isEmpty();
        assertThatThrownBy(() -> rig.engine.inspect(TASK).run("u", List.of("1")))
                .hasMessageContaining(rig.name + ".t");
        assertThatThrownBy(() -> rig.engine.inspect(TASK).run("t", List.of("1 OR 1")))
                .hasMessageContaining("whole numbers");
        assertThatThrownBy(() -> rig.engine.inspect(TASK).run("t", List.of("1", "2")))
                .hasMessageContaining("is id.");
    }

    @Test
    void aRefusedRowHasOneLetterWithItsReasonUntilItIsRight() {
        rig = new RepairRig(data, Target.MYSQL);
        Target.MYSQL.execute(
                "CREATE SCHEMA " + rig.name + "_copy",
                "CREATE TABLE " + rig.name + "_copy.t (id INT PRIMARY KEY, note VARCHAR(20), CONSTRAINT " + rig.name
                        + " CHECK (note <> 'bad'))");
        rig.declareTask(rig.rules("t") + ", onBadRow: deadLetter");
        rig.apply("{kind: dump, id: d, task: t}");
        rig.start(TASK);
        rig.awaitEqual("t");
        DeadLetters letters = rig.engine.deadLetters(TASK);
        rig.sql("UPDATE t SET note = 'bad' WHERE id = 4");
        eventually(() -> assertThat(letters.list()).hasSize(1));
        long seen = letters.list().get(0).sequence();
        rig.sql("UPDATE t SET note = 'bad' WHERE id = 5");
        eventually(() -> assertThat(letters.list()).hasSize(2));
        assertThat(rig.engine.requests(TASK).discardDeadLetters(seen))
                .extracting(stored -> stored.letter().key())
                .containsExactly("id=4");
        assertThat(row(5).deadLetters()).singleElement().asString().contains("jdbc-bad-row");

        RequestResult refused = rig.resync(TASK);
        assertThat(refused.comparison().remaining()).isEqualTo(2);
        assertThat(refused.lines()).anyMatch(line -> line.contains("dead letters") && line.contains("jdbc-bad-row"));
        assertThat(letters.list())
                .extracting(stored -> stored.letter().key())
                .containsExactlyInAnyOrder("id=4", "id=5");

        SpecKey dump = new SpecKey(Kind.DUMP, "d");
        rig.engine.verify(dump).repair(PATIENCE, rig.requester());
        assertThat(rig.warnings(dump)).containsExactly("verify");
        rig.sql("UPDATE t SET note = 'good' WHERE note = 'bad'");
        rig.resync(TASK);
        assertThat(letters.list()).isEmpty();
        assertThat(rig.engine.deadLetters(dump).list()).isEmpty();
        assertThat(rig.warnings(dump)).isEmpty();
    }

    @Test
    void aTargetThatDoesNotAnswerIsNamedAsTheCause() {
        load(Target.REDIS, "");
        try (Jedis jedis = Target.jedis()) {
            jedis.clientPause(PATIENCE.toMillis(), ClientPauseMode.WRITE);
            try {
                rig.insert("t", 21, 21);
                eventually(() -> assertThat(rig.status(TASK).errorCode()).isEqualTo("target-silent"));
            } finally {
                jedis.clientUnpause();
            }
        }
        rig.awaitEqual("t");
        eventually(() -> assertThat(rig.status(TASK).state()).isEqualTo(JobState.RUNNING));
    }

    @Test
    void legacyValuesAreVerifiedAndRepairedAndKeptFromADatabase() {
        rig = new RepairRig(data, Target.REDIS);
        rig.sql(
                "CREATE TABLE old (id TINYINT UNSIGNED PRIMARY KEY, note TEXT)",
                "INSERT INTO old VALUES (1, 'a'), (254, 'b'), (255, 'c')");
        rig.declareTask(rig.rules("old") + ", legacyValues: true");
        rig.start(TASK);
        rig.awaitRows(
                "old",
                Map.of(
                        "1",
                        Map.of("id", "1", "note", "YQ=="),
                        "-2",
                        Map.of("id", "-2", "note", "Yg=="),
                        "-1",
                        Map.of("id", "-1", "note", "Yw==")));
        assertThat(rig.differences()).isZero();
        rig.sql("SET sql_log_bin = 0", "DELETE FROM old WHERE id = 254", "UPDATE old SET note = 'd' WHERE id = 255");
        assertThat(rig.engine
                        .verify(TASK)
                        .repair(PATIENCE, rig.requester())
                        .comparison()
                        .found())
                .isEqualTo(2);
        assertThat(rig.inTarget("old"))
                .isEqualTo(Map.of("1", Map.of("id", "1", "note", "YQ=="), "-1", Map.of("id", "-1", "note", "ZA==")));
        rig.stop(TASK);

        rig.engine.delete(TASK);
        rig.apply("{kind: middleware, id: m, " + Target.MYSQL.middleware() + "}");
        rig.declareConsumer("", ", legacyValues: true", "rules: \"NAME`old`" + Target.MYSQL.items("old") + "\"");
        assertThat(rig.engine.check().run(CONSUMER))
                .anyMatch(found -> found.code().toString().equals("legacy-values")
                        && found.message().contains("old.id"));
    }

    @Test
    void keysWithoutAPrefixAreComparedAndTheirOrphansLeftUndecided() {
        rig = new RepairRig(data, Target.REDIS);
        rig.create("bare", 7001, 7003);
        rig.declareTask("rules: \"NAME`bare`{'key':'%s'}\", snapshot: never");
        RequestResult.Comparison found =
                rig.engine.verify(TASK).repair(PATIENCE, rig.requester()).comparison();
        assertThat(found.counts()).containsEntry("missing", 3L).containsEntry("undecided", 1L);
        try (Jedis jedis = Target.jedis()) {
            assertThat(jedis.hget("7002", "note")).isEqualTo("n7002");
        }
    }

    @Test
    void movingBackAndForthSkipsNothingAndAResyncEndsTheWarningOfAReplay() {
        load(Target.REDIS, "");
        MysqlServer mysql = SharedServers.mysql();
        String before = mysql.position();
        rig.sql("TRUNCATE t");
        rig.insert("t", 1, 2);
        rig.awaitEqual("t");
        rig.stop(TASK);
        String reached = rig.engine.history("t").position().text();
        rig.engine.history("t").move(before);
        rig.engine.history("t").move(reached);
        assertThat(rig.warnings(TASK)).isEmpty();
        assertThat(rig.status(TASK).requests()).isEmpty();

        String file = before.split(":")[0];
        assertThatThrownBy(() ->
                        rig.engine.binlogs("i").check(new BinlogFiles.Replay("t", List.of(file), reached, before)))
                .hasMessageContaining("after its end");
        mysql.execute("FLUSH BINARY LOGS", "FLUSH BINARY LOGS");
        List<String> apart = List.of(file, mysql.position().split(":")[0]);
        assertThatThrownBy(() -> rig.engine.binlogs("i").check(new BinlogFiles.Replay("t", apart, null, null)))
                .hasMessageContaining("lies between the chosen ones");
        SpecKey replay = rig.engine.binlogs("i").createJob(new BinlogFiles.Replay("t", List.of(file), before, reached));
        rig.start(TASK);
        rig.engine.run(replay).run();
        rig.resync(TASK);
        assertThat(rig.warnings(replay)).isEmpty();
        rig.awaitEqual("t");
    }

    @Test
    void anIndexKeepsTheTablesThatAJobWritesAndDoesNotBlockOtherSpecs() {
        rig = new RepairRig(data, Target.ELASTICSEARCH);
        rig.sql("CREATE TABLE part (id INT PRIMARY KEY, t_id INT)");
        String index = "{kind: index, id: NAME, middleware: m, instance: i, table: NAME.t, replicas: 0%s}";
        String whole = index.formatted(", children: [{table: NAME.part, foreignKey: t_id}]");
        rig.apply(whole);
        rig.declareTask("rules: \"NAME`t|part`{'index':'NAME'}\"");
        assertThatThrownBy(() -> rig.apply(index.formatted("")))
                .hasMessageContaining("task/t writes " + rig.name + ".part");
        assertThatThrownBy(() -> rig.engine.aliases(rig.name).add(rig.name + "-000002"))
                .hasMessageContaining("a reindex gives");

        rig.sql("DROP TABLE part");
        rig.apply(whole, "{kind: middleware, id: other, " + Target.REDIS.middleware() + "}");
        assertThat(rig.engine.specs().keys(Kind.MIDDLEWARE)).hasSize(2);
    }

    @ParameterizedTest
    @EnumSource
    void anOrphanIsFoundAmongManyEqualRowsAlsoWhenTheCountsAgree(Target target) {
        rig = new RepairRig(data, target);
        rig.insert("t", 21, 900);
        rig.declareTask(rig.rules("t"));
        rig.start(TASK);
        rig.awaitEqual("t");
        assertThat(rig.differences()).isZero();

        rig.sql(
                "SET sql_log_bin = 0",
                "UPDATE t SET id = 5000 WHERE id = 700",
                "UPDATE t SET note = 'other' WHERE id = 900");
        RequestResult.Comparison found =
                rig.engine.verify(TASK).repair(PATIENCE, rig.requester()).comparison();
        assertThat(found.counts())
                .containsEntry("orphan", 1L)
                .containsEntry("missing", 1L)
                .containsEntry("changed", 1L);
        assertThat(found.entries()).isEqualTo(901);
        rig.awaitEqual("t");
    }
}
