package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.common.Installation;
import io.duckula.common.job.JobState;
import io.duckula.common.job.StoredJob;
import io.duckula.common.job.Warning;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.request.RequestResult;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.engine.Engine;
import io.duckula.engine.Run;
import io.duckula.engine.SpecText;
import io.duckula.engine.Verify;
import io.duckula.engine.assembly.Requester;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.business.BusinessPlugin;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Row;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.RedisServer;
import io.duckula.sandbox.SearchServer;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

/** A tenant's users and their addresses, into a join index and Redis. Jobs run in this process, on the packaged plugins. */
class FiltersIT {
    private static final String FILTERS = """
            filters:
              - {table: NAME.users, kind: regular, column: tenant, value: acme}
              - {table: NAME.users, kind: mask, column: phone, value: 'stars:1,1'}
              - {table: NAME.addr_, kind: sql, value: "select 1 from NAME.users where id=@{user_id} and tenant='acme'"}
              - {table: NAME.addr_, kind: colname, value: city}
            """;
    private static final String TO_INDEX = "middleware: es\nrules: \"NAME`users|addr_`{'index':'NAME'}\"\n";
    private static final String TO_REDIS = "middleware: cache\nrules: \"NAME`users|addr_`{'key':'NAME:{table}:%s'}\"\n";
    private static final String DUMP = "---\n{kind: dump, id: d, task: t}\n";

    private static Plugins packaged;
    private static RedisServer redis;
    private static Jedis jedis;

    private final MysqlServer mysql = SharedServers.mysql();
    private final SearchServer search = SharedServers.search();
    private final List<Running> started = new ArrayList<>();
    private Plugins plugins = packaged;
    private String name;
    private ZooKeeperSession session;
    private SpecStore specs;
    private Installation installation;

    private record Running(Run run, CompletableFuture<Void> end) {
        void stop() {
            run.stop();
            end.exceptionally(seenByTheTest -> null).join();
        }
    }

    private static final class Renumbering implements BusinessPlugin {
        @Override
        public String name() {
            return "renumbering";
        }

        @Override
        public int apiVersion() {
            return API_VERSION;
        }

        @Override
        public Transformer create(Options options, PluginContext context) {
            return (change, output) -> {
                Row row = change.row();
                output.accept(change.with(
                        change.operation(), null, Row.of(row.table(), "9" + row.text(0), row.text(1), row.text(2))));
            };
        }
    }

    @BeforeAll
    static void startRedis() {
        packaged = Plugins.load(List.of(Duckula.HOME.resolve("plugins")));
        redis = RedisServer.start();
        jedis = new Jedis(Ports.HOST, redis.port(), (int) TaskRig.PATIENCE.toMillis());
    }

    @AfterAll
    static void stopRedis() {
        if (redis != null) {
            jedis.close();
            redis.close();
        }
    }

    @BeforeEach
    void fill(@TempDir Path data) {
        Assumptions.assumeTrue(search.build().hasJoins(), "This build has no join field");
        name = Tails.newDatabase(mysql);
        session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), "/" + name));
        specs = new SpecStore(session, new Secrets(Map.of(), data));
        installation = new Installation(data, data);
        sql(
                "CREATE TABLE users (id INT PRIMARY KEY, tenant VARCHAR(9), phone VARCHAR(9))",
                "CREATE TABLE addr_1 (id INT PRIMARY KEY, user_id INT, city VARCHAR(9), street VARCHAR(9))",
                "INSERT INTO users VALUES (1, 'acme', '1001'), (2, 'other', '2002')",
                "INSERT INTO addr_1 VALUES (1, 1, 'Oslo', 'secret'), (2, 2, 'Rome', 'secret')");
        apply("""
                {kind: instance, id: i, host: '%s', user: root}
                ---
                {kind: middleware, id: es, type: elasticsearch, url: '%s'}
                ---
                {kind: middleware, id: cache, type: redis, url: 'redis://%s'}
                ---
                {kind: index, id: NAME, middleware: es, instance: i, table: NAME.users, shards: 2, replicas: 0,
                 children: [{table: NAME.addr_, foreignKey: user_id}]}
                """.formatted(mysql.address(), search.url(), redis.address()));
    }

    @AfterEach
    void stop() {
        started.forEach(Running::stop);
        if (session != null) {
            session.close();
        }
    }

    @Test
    void rowsThatEnterAndLeaveTheTenantAppearAndVanish() {
        apply(task("t", TO_INDEX + FILTERS) + DUMP + task("r", TO_REDIS + FILTERS)
                + "---\n{kind: dump, id: rd, task: r}");
        startTasksAfterDumps();
        awaitBoth("users 1 1**1", "addr 1 Oslo");

        sql(
                "UPDATE users SET tenant = 'acme' WHERE id = 2",
                "UPDATE addr_1 SET city = 'Pisa' WHERE id = 2",
                "INSERT INTO users VALUES (3, 'other', '3003')",
                "INSERT INTO addr_1 VALUES (3, 3, 'Bern', 'secret'), (4, 1, 'Riga', 'secret')");
        awaitBoth("users 1 1**1", "users 2 2**2", "addr 1 Oslo", "addr 2 Pisa", "addr 4 Riga");

        sql(
                "UPDATE addr_1 SET user_id = 3 WHERE id = 2",
                "UPDATE addr_1 SET user_id = 2 WHERE id = 3",
                "UPDATE addr_1 SET user_id = 2 WHERE id = 4",
                "UPDATE users SET tenant = 'other' WHERE id = 1",
                "DELETE FROM addr_1 WHERE id = 1");
        awaitBoth("users 2 2**2", "addr 3 Bern", "addr 4 Riga");
        assertThat(verify("d")
                        .compare(TaskRig.PATIENCE, requester())
                        .comparison()
                        .found())
                .isZero();
        assertThat(verify("rd")
                        .compare(TaskRig.PATIENCE, requester())
                        .comparison()
                        .found())
                .isZero();
    }

    @Test
    void aFailingSqlFilterLetsNothingThroughAndLosesNothing() {
        String asksAnother = FILTERS.replace("from NAME.users", "from NAME.tenants");
        sql("CREATE VIEW tenants AS SELECT * FROM users");
        apply(task("t", TO_INDEX + "snapshot: never\n" + asksAnother)
                + task("r", TO_REDIS + "snapshot: never\n" + asksAnother));
        List<Running> tasks = List.of(start(Kind.TASK, "t"), start(Kind.TASK, "r"));

        sql("DROP VIEW tenants", "INSERT INTO addr_1 VALUES (3, 1, 'Bern', 'secret'), (4, 2, 'Riga', 'secret')");

        assertThat(tasks)
                .allSatisfy(task -> assertThat(task.end)
                        .failsWithin(TaskRig.PATIENCE)
                        .withThrowableThat()
                        .withMessageContainingAll("The sql filter on " + name + ".addr_1 failed", "tenants"));
        awaitBoth();
        sql("CREATE VIEW tenants AS SELECT * FROM users");
        start(Kind.TASK, "t");
        start(Kind.TASK, "r");
        awaitBoth("addr 3 Bern");
    }

    @Test
    void aTargetFollowsAnEditedFilterAndAResyncClearsTheWarningOfAVerify() {
        apply(task("t", TO_INDEX + "from: dump:d\n") + DUMP);
        run(Kind.DUMP, "d").run();
        start(Kind.TASK, "t").stop();
        apply(task("t", TO_INDEX + FILTERS));
        assertThat(differences(verify("d").compare(TaskRig.PATIENCE, requester())))
                .containsExactlyInAnyOrder("CHANGED phone", "CHANGED street", "ORPHAN ", "ORPHAN ");
        StoredJob dump = engine().job(new SpecKey(Kind.DUMP, "d"));
        assertThat(dump.warnings()).singleElement().asString().contains("last verify: 4", "verify d --repair");

        start(Kind.TASK, "t");
        awaitDocuments("users 1 1**1", "addr 1 Oslo");
        assertThat(warnings()).isEmpty();

        engine().resync(new SpecKey(Kind.TASK, "t")).run(List.of(), "", TaskRig.PATIENCE, requester());
        assertThat(dump.warnings()).isEmpty();

        dump.warn("verify", "An earlier verify found differences.", "Repair them.");
        assertThat(differences(verify("d").compare(TaskRig.PATIENCE, requester())))
                .isEmpty();
        assertThat(dump.warnings()).isEmpty();
    }

    @Test
    void aRebuiltIndexHasWhatPassesBothTaskAndConsumer() {
        apply("{kind: middleware, id: k, type: kafka, url: '"
                + SharedServers.kafka().address() + "'}\n"
                + task(
                        "t",
                        "middleware: k\nrules: \"NAME`users|addr_`{'topic':'NAME','relakey':'user_id'}\"\n" + FILTERS)
                + "---\nkind: consumer\nid: c\nsource: k\ntopic: NAME\n" + TO_INDEX
                + "filters: duckula.busi.filter.NAME.addr_1.city.regular=Oslo|Rome|Riga");
        Running task = start(Kind.TASK, "t");
        Running consumer = start(Kind.CONSUMER, "c");
        sql("INSERT INTO addr_1 VALUES (3, 1, 'Bern', ''), (4, 1, 'Riga', ''), (5, 1, 'Rome', ''), (6, 2, 'Rome', '')");
        awaitDocuments("addr 4 Riga", "addr 5 Rome");
        sql("DELETE FROM addr_1 WHERE id = 5");
        awaitDocuments("addr 4 Riga");
        task.stop();
        consumer.stop();

        engine().reindex(name).run(TaskRig.PATIENCE);

        assertThat(documents()).containsExactlyInAnyOrder("users 1 1**1", "addr 1 Oslo", "addr 4 Riga");
    }

    @Test
    void aRepairOfRedisKeepsEachTenantUnderItsOwnKeys() {
        String others = TO_REDIS.replace("NAME:", "other-NAME:") + FILTERS.replace("acme", "other");
        apply(task("t", TO_REDIS + FILTERS) + DUMP + task("o", others));
        run(Kind.DUMP, "d").run();
        sql("UPDATE users SET tenant = IF(id = 1, 'other', 'acme')");

        RequestResult repair = verify("d").repair(TaskRig.PATIENCE, requester());

        assertThat(differences(repair)).containsExactlyInAnyOrder("MISSING ", "MISSING ", "ORPHAN ", "ORPHAN ");
        assertThat(hashes()).containsExactlyInAnyOrder("users 2 2**2", "addr 2 Rome");
    }

    @Test
    void aTableIsCreatedAndRepairedAsTheFiltersLeaveIt() {
        String copy = Tails.newDatabase(mysql);
        apply("{kind: middleware, id: db, type: jdbc, url: 'jdbc:mysql://%s/%s', user: root, createTables: true}\n"
                        .formatted(mysql.address(), copy)
                + task("t", "middleware: db\nrules: NAME`users|addr_`{}\n" + FILTERS.replace("stars:1,1", "sha256"))
                + DUMP);
        run(Kind.DUMP, "d").run();
        sql("UPDATE users SET tenant = IF(id = 1, 'other', 'acme')");

        RequestResult repair = verify("d").repair(TaskRig.PATIENCE, requester());

        assertThat(differences(repair)).containsExactlyInAnyOrder("MISSING ", "MISSING ", "ORPHAN ", "ORPHAN ");
        assertThat(mysql.query("SELECT id, phone = SHA2('2002', 256) FROM " + copy + ".users"))
                .containsExactly(List.of("2", "1"));
        assertThat(mysql.query("SELECT * FROM " + copy + ".addr_1")).containsExactly(List.of("2", "Rome"));
        assertThat(verify("d")
                        .compare(TaskRig.PATIENCE, requester())
                        .comparison()
                        .found())
                .isZero();
    }

    @Test
    void aRepairDoesNotDeleteWhatAPluginHasPutUnderAnotherKey() {
        plugins = Plugins.of(packaged.receiver("redis"), new Renumbering());
        apply(task("t", TO_REDIS.replace("|addr_", "") + "plugins: [renumbering]\n") + DUMP);
        run(Kind.DUMP, "d").run();

        assertThatThrownBy(() -> verify("d").repair(TaskRig.PATIENCE, requester()))
                .hasMessageContaining("changes its key");
        assertThat(hashes()).containsExactlyInAnyOrder("users 91 1001", "users 92 2002");
    }

    @Test
    void aTargetThatIsMeantToKeepDeletedRowsIsNotRepaired() {
        apply(task("t", TO_INDEX + "filters: [{table: '*.*', kind: opttype, value: 'insert,update'}]\n") + DUMP);

        assertThatThrownBy(() -> verify("d")).hasMessageContaining("has an opttype filter");
    }

    private void startTasksAfterDumps() {
        start(Kind.TASK, "t");
        start(Kind.TASK, "r").stop();
        run(Kind.DUMP, "d").run();
        run(Kind.DUMP, "rd").run();
        start(Kind.TASK, "r");
    }

    private static String task(String id, String members) {
        return "---\nkind: task\nid: " + id + "\ninstance: i\n" + members;
    }

    private void apply(String yaml) {
        engine().apply().run(List.of(new SpecText("in.yaml", yaml.replace("NAME", name))), false);
    }

    private void sql(String... statements) {
        mysql.execute(
                Stream.concat(Stream.of("USE " + name), Stream.of(statements)).toArray(String[]::new));
    }

    private Run run(Kind kind, String id) {
        return engine().run(new SpecKey(kind, id));
    }

    /** Returns once a task has its position. */
    private Running start(Kind kind, String id) {
        Run run = run(kind, id);
        Running running = new Running(run, CompletableFuture.runAsync(run::run, work -> new Thread(work).start()));
        started.add(running);
        await().atMost(TaskRig.PATIENCE)
                .until(
                        engine().job(new SpecKey(kind, id))::status,
                        status ->
                                kind != Kind.TASK || (status.state() == JobState.RUNNING && status.position() != null));
        return running;
    }

    private Verify verify(String dump) {
        return engine().verify(new SpecKey(Kind.DUMP, dump));
    }

    private static List<String> differences(RequestResult result) {
        return result.comparison().sample().stream()
                .map(line -> line.substring(0, line.indexOf(' ')).toUpperCase(Locale.ROOT) + " "
                        + (line.contains(": ") ? line.substring(line.lastIndexOf(": ") + 2) : ""))
                .toList();
    }

    private List<String> warnings() {
        return engine().job(new SpecKey(Kind.TASK, "t")).status().warnings().stream()
                .map(Warning::key)
                .toList();
    }

    private void awaitBoth(String... entries) {
        awaitDocuments(entries);
        await().atMost(TaskRig.PATIENCE)
                .untilAsserted(() -> assertThat(hashes()).containsExactlyInAnyOrder(entries));
    }

    private void awaitDocuments(String... entries) {
        await().pollInterval(Duration.ofMillis(250))
                .atMost(TaskRig.PATIENCE)
                .untilAsserted(() -> assertThat(documents()).containsExactlyInAnyOrder(entries));
    }

    private List<String> documents() {
        search.request("POST", "/" + name + "/_refresh", "");
        return FoldedTables.parse(search.request("POST", "/" + name + "/_search", "{\"size\":100}"))
                .at("/hits/hits")
                .valueStream()
                .map(hit -> hit.get("_source"))
                .map(source -> entry(
                        source.path("id").asText(),
                        source.path("phone").textValue(),
                        source.path("city").textValue(),
                        source.path("street").textValue()))
                .toList();
    }

    private List<String> hashes() {
        return jedis.keys(name + ":*").stream()
                .map(jedis::hgetAll)
                .map(hash -> entry(hash.get("id"), hash.get("phone"), hash.get("city"), hash.get("street")))
                .toList();
    }

    private static String entry(String id, String phone, String city, String street) {
        return phone != null ? "users " + id + " " + phone : "addr " + id + " " + city + (street == null ? "" : street);
    }

    private Engine engine() {
        return new Engine(specs, plugins, installation);
    }

    private Requester requester() {
        return engine().requester(progress -> {});
    }
}
