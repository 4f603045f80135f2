package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.PostgresServer;
import io.duckula.sandbox.RedisServer;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job whose rows would overwrite its source, each other or another job's stops before it writes. */
class DestructiveSpecsIT {
    private static final String OWN_SERVER =
            "{kind: middleware, id: m, type: jdbc, url: 'jdbc:mysql://SOURCE', user: root}";

    private static MysqlServer second;
    private static RedisServer redis;
    private SafetyRig rig;

    @BeforeAll
    static void startServers() {
        second = MysqlServer.builder().serverId(2).start();
        redis = RedisServer.start();
    }

    @AfterAll
    static void stopServers() {
        second.close();
        redis.close();
    }

    @BeforeEach
    void open(@TempDir Path folder) {
        rig = new SafetyRig(folder, SharedServers.mysql());
    }

    @AfterEach
    void close() {
        rig.close();
    }

    private static String task(String rules, String more) {
        return "{kind: task, id: t, instance: i, middleware: m, rules: \"" + rules + "\"" + more + "}";
    }

    private static String table(String name) {
        return "CREATE TABLE DB." + name + " (id INT AUTO_INCREMENT PRIMARY KEY, v VARCHAR(9))";
    }

    private void onSecond(String... statements) {
        second.execute(Stream.of(statements).map(rig::fill).toArray(String[]::new));
    }

    private static String search() {
        return "{kind: middleware, id: m, type: elasticsearch, url: '"
                + SharedServers.search().url() + "'}";
    }

    @Test
    void aTargetThatIsTheSourceIsKnownUnderAnyAddress() {
        rig.sql(table("counter"), "INSERT INTO DB.counter VALUES (1, 'a')");
        String byName = OWN_SERVER.replace("SOURCE", "localhost:" + rig.mysql.port());

        rig.assertRefused("task/t", List.of(byName, task("DB`*`{}", "")), "[target-is-source]", "DB.counter");
        rig.assertRefused(
                "dump/d",
                List.of("{kind: dump, id: d, instance: i, middleware: m, rules: \"DB`counter`{}\"}"),
                "[target-is-source]");
        rig.duckula.run("resync", "t").assertFailure(1, "[target-is-source]");

        Duckula.Result all = rig.duckula.run("check", "--all", "--json");
        assertThat(all.exitCode()).isEqualTo(1);
        assertThat(FoldedTables.parse(all.stdout()))
                .filteredOn(finding -> finding.get("severity").asText().equals("error"))
                .extracting(finding ->
                        finding.get("spec").asText() + " " + finding.get("code").asText() + " "
                                + finding.get("member").asText())
                .containsExactly("task/t target-is-source middleware", "dump/d target-is-source middleware");
    }

    @Test
    void aTargetThatTheSourceReplicatesFromIsRefused() {
        try (MysqlServer primary = MysqlServer.builder().serverId(3).start()) {
            second.replicateFrom(primary);
            primary.execute(rig.fill("CREATE DATABASE DB"), rig.fill(table("counter")));
            await().ignoreExceptions()
                    .atMost(TaskRig.PATIENCE)
                    .until(() -> second.queryLong(rig.fill("SELECT COUNT(*) FROM DB.counter")) == 0);

            rig.assertRefused(
                    "task/t",
                    List.of(
                            "{kind: instance, id: replica, host: '" + second.address() + "', user: root}",
                            OWN_SERVER.replace("SOURCE", primary.address()),
                            task("DB`*`{}", "").replace("instance: i", "instance: replica")),
                    "[target-is-source]");
        } finally {
            second.stopReplicating();
        }
    }

    @Test
    void aCycleOfTasksNeedsActiveActive() {
        rig.sql(table("counter"));
        onSecond("CREATE DATABASE DB", table("counter"));
        String there = OWN_SERVER.replace("SOURCE", second.address());
        List<String> back = List.of(
                "{kind: instance, id: j, host: '" + second.address() + "', user: root}",
                OWN_SERVER.replace("id: m", "id: home"),
                "{kind: task, id: back, instance: j, middleware: home, rules: \"DB`*`{}\"}");
        rig.apply(there, task("DB`*`{}", "")).assertSuccess();

        rig.assertRefused("task/back", back, "[target-cycle]", "task/back and task/t");

        rig.apply(
                        there.replace("root}", "root, activeActive: leader}"),
                        back.get(1).replace("root}", "root, activeActive: follower}"))
                .assertSuccess();
        assertThat(rig.duckula.run("check", "--all").assertSuccess().stdout())
                .contains("task/back: It would run.", "task/t: It would run.");
    }

    @Test
    void aCycleThroughATopicIsRefused() {
        rig.sql(table("counter"));
        String bus = "{kind: middleware, id: k, type: kafka, url: '"
                + SharedServers.kafka().address() + "'}";
        rig.apply(bus, task("DB`*`{'topic':'DB','partitions':'1'}", "").replace("middleware: m", "middleware: k"))
                .assertSuccess();
        Duckula.Running task = rig.start("task", "t");
        rig.apply(
                        OWN_SERVER,
                        "{kind: consumer, id: c, source: k, topic: DB, group: DB, middleware: m, rules: \"DB`*`{}\"}")
                .assertSuccess();

        rig.sql("INSERT INTO DB.counter VALUES (1, 'a')", "UPDATE DB.counter SET v = 'b'");
        rig.awaitRecords(2);

        rig.assertStops(
                rig.duckula.start("run", "consumer", "c"), () -> rig.records().size() > 2, "[target-is-source]");
        assertThat(task.isAlive()).isTrue();
    }

    @Test
    void tablesOfOneNameClashInOnePostgresSchema() {
        rig.sql(
                table("products"),
                "CREATE DATABASE DB_crm",
                table("products").replace("DB.", "DB_crm."),
                "INSERT INTO DB.products (v) VALUES ('a')",
                "INSERT INTO DB_crm.products (v) VALUES ('b')");
        try (PostgresServer postgres = PostgresServer.start()) {
            String target = "{kind: middleware, id: m, type: jdbc, url: '" + postgres.url()
                    + "', user: postgres, createTables: true}";

            rig.assertRefused(
                    "task/t",
                    List.of(target, task("DB|DB_crm`products`{}", "")),
                    "[key-clash]",
                    "DB.products",
                    "DB_crm.products",
                    "id=1");
        }
    }

    @Test
    void twoTablesClashUnderOneRedisTemplate() {
        rig.sql(table("a"), table("b"), "INSERT INTO DB.a (v) VALUES ('a')", "INSERT INTO DB.b (v) VALUES ('b')");
        String cache = "{kind: middleware, id: m, type: redis, url: 'redis://" + redis.address() + "'}";

        rig.assertRefused("task/t", List.of(cache, task("DB`a|b`{'key':'item:%s'}", "")), "[key-clash]");
        rig.apply(cache, task("DB`a|b`{}", "")).assertSuccess();
    }

    @Test
    void shardsClashInOneIndexAlsoAcrossServersAndFarFromTheirLowestKeys() {
        rig.sql(
                table("o_0"),
                "INSERT INTO DB.o_0 WITH RECURSIVE n AS (SELECT 1 i UNION ALL SELECT i + 1 FROM n WHERE i < 900) SELECT i, 'a' FROM n");
        onSecond("CREATE DATABASE DB", table("o_0"), "INSERT INTO DB.o_0 VALUES (800, 'b'), (1000, 'b')");
        List<String> other = List.of(
                "{kind: instance, id: j, host: '" + second.address() + "', user: root}",
                "{kind: task, id: u, instance: j, middleware: m, rules: \"DB`o_`{'index':'DB','partitions':'1','copynum':'0'}\"}");
        rig.apply(search(), task("DB`o_`{'index':'DB','partitions':'1','copynum':'0'}", ""))
                .assertSuccess();

        rig.assertRefused("task/u", other, "[key-clash]", "instance/j", "task/t", "id=800");

        onSecond("UPDATE DB.o_0 SET v = 'a'");
        assertThat(rig.duckula.run("check", "--all").stdout())
                .as("a replica's rows")
                .doesNotContain("key-clash");
    }

    @Test
    void shardsMergeWithNoExtraLineUntilANewOneCountsFromOne() {
        rig.sql(table("o_0"), table("o_1"), table("o_2"), table("merged"), "INSERT INTO DB.o_2 VALUES (1, 'hidden')");
        rig.apply(
                        OWN_SERVER,
                        task(
                                "DB`o_`{'dbtb':'DB.merged'}",
                                ", filters: [{table: DB.o_, kind: regular, column: v, value: .}]"))
                .assertSuccess();
        Duckula.Running task = rig.start("task", "t");
        rig.sql("INSERT INTO DB.o_0 VALUES (1, 'a'), (3, 'a')", "INSERT INTO DB.o_1 VALUES (2, 'b')");
        rig.awaitRows("SELECT * FROM DB.merged", "[[1, a], [2, b], [3, a]]");

        rig.sql(table("o_3"), "INSERT INTO DB.o_3 (v) VALUES ('c')");

        rig.assertStops(
                task,
                () -> rig.mysql
                        .queryString(rig.fill("SELECT v FROM DB.merged WHERE id = 1"))
                        .equals("c"),
                "[key-clash]",
                "DB.o_3");
    }

    @Test
    void shardsThatWereEmptyAtTheStartAreJudgedAtTheirFirstRow() {
        rig.sql(table("o_0"), table("o_1"), table("merged"));
        rig.apply(OWN_SERVER, task("DB`o_`{'dbtb':'DB.merged'}", "")).assertSuccess();
        Duckula.Running task = rig.start("task", "t");
        rig.sql("INSERT INTO DB.o_0 (v) VALUES ('a')");
        rig.awaitRows("SELECT * FROM DB.merged", "[[1, a]]");

        rig.sql("INSERT INTO DB.o_1 (v) VALUES ('b')");

        rig.assertStops(
                task,
                () -> rig.mysql.queryString(rig.fill("SELECT v FROM DB.merged")).equals("b"),
                "[key-clash]");
    }

    @Test
    void aKeyThatNothingMakesUniqueMustBeVouchedFor() {
        rig.sql("CREATE TABLE DB.users (id INT PRIMARY KEY, mail VARCHAR(40) UNIQUE, city VARCHAR(40))");
        String cache = "{kind: middleware, id: m, type: redis, url: 'redis://" + redis.address() + "'}";
        String byCity = "DB`users`{'key':'DB:%s','splitkey':'city'}";

        rig.assertRefused(
                "task/t", List.of(cache, task(byCity, "")), "[key-not-unique]", "(city)", "keysAreUnique: true");
        rig.apply(search(), task("DB`users`{'index':'DB','partitions':'1','copynum':'0','key':'city'}", ""))
                .assertFailure(2, "[key-not-unique]");
        rig.apply(cache, task(byCity, ", keysAreUnique: true")).assertSuccess();
        rig.apply(cache, task(byCity.replace("city", "mail"), "")).assertSuccess();
        Duckula.Running task = rig.start("task", "t");

        rig.sql(
                "ALTER TABLE DB.users DROP INDEX mail, ADD note INT",
                "INSERT INTO DB.users (id, mail) VALUES (1, 'a'), (2, 'a')");

        rig.assertStops(
                task,
                () -> rig.status("task", "t").counts().getOrDefault("insert", 0L) > 0,
                "[key-not-unique]",
                "(mail)");
    }

    @Test
    void aCompactedTopicTakesOnlyRecordsWithKeysOfTheirOwn() throws Exception {
        rig.sql(table("a"), table("b"), "INSERT INTO DB.a (v) VALUES ('a')", "INSERT INTO DB.b (v) VALUES ('b')");
        try (Admin admin =
                Admin.create(Map.of("bootstrap.servers", SharedServers.kafka().address()))) {
            admin.createTopics(List.of(
                            new NewTopic(rig.database, 1, (short) 1).configs(Map.of("cleanup.policy", "compact"))))
                    .all()
                    .get();
        }
        String bus = "{kind: middleware, id: m, type: kafka, url: '"
                + SharedServers.kafka().address() + "'}";

        rig.assertRefused("task/t", List.of(bus, task("DB`a`{'topic':'DB','splitkey':'v'}", "")), "[key-not-unique]");
        rig.assertRefused(
                "task/t", List.of(bus, task("DB`a|b`{'topic':'DB'}", ", serializer: debezium")), "[key-clash]");
        rig.apply(bus, task("DB`a|b`{'topic':'DB'}", "")).assertSuccess();
    }

    @Test
    void aSecondRuleForATableIsRefusedButOneForTheRestIsNot() {
        rig.sql(table("orders"));
        String bus = "{kind: middleware, id: m, type: kafka, url: '"
                + SharedServers.kafka().address() + "'}";

        rig.assertRefused(
                "task/t",
                List.of(bus, task("DB`*`{'topic':'a'} & DB`orders`{'topic':'b'}", "")),
                "[rule-shadowed]",
                "DB.orders is taken by rule 1");
        rig.apply(bus, task("DB`orders`{'topic':'b'} & DB`*`{'topic':'a'}", "")).assertSuccess();
    }

    @Test
    void neitherAnIndexSpecNorColumnsCanBeTakenFromUnderATask() {
        rig.sql("CREATE TABLE DB.users (id INT PRIMARY KEY, name VARCHAR(9), ssn VARCHAR(9), city VARCHAR(9))");
        rig.apply(
                        search(),
                        "{kind: index, id: DB, middleware: m, instance: i, table: DB.users, replicas: 0, onNewColumn: ignore}",
                        task("DB`users`{'index':'DB'}", ""))
                .assertSuccess();

        rig.duckula.run("delete", "index", rig.database).assertFailure(2, "it is used by task/t");
        rig.assertRefused(
                "dump/d",
                List.of("{kind: dump, id: d, task: t, rules: \"DB`users`{'index':'DB','needCols':'name'}\"}"),
                "[dump-erases-columns]",
                "task/t",
                "city");
    }

    /** The backlog holds the table in a form that suits the target, and only later one that does not. */
    @Test
    void aTableThatIsAlteredInTheBacklogIsJudgedAsItComes() {
        rig.sql(table("a"), table("copy"));
        rig.apply(OWN_SERVER, task("DB`a`{'dbtb':'DB.copy'}", "")).assertSuccess();
        rig.start("task", "t").sigterm();
        rig.sql(
                "INSERT INTO DB.a VALUES (1, 'a')",
                "ALTER TABLE DB.a ADD w INT",
                "INSERT INTO DB.a VALUES (2, 'b', 3)");

        rig.duckula.run("run", "task", "t").assertFailure(1, "lacks the column");

        rig.awaitRows("SELECT * FROM DB.copy", "[[1, a]]");
    }
}
