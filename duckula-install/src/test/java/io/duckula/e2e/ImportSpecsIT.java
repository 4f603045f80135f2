package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.Installation;
import io.duckula.common.filter.Filter;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.spec.TaskSpec;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.engine.Engine;
import io.duckula.engine.SpecChange;
import io.duckula.engine.SpecText;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.preflight.Preflight;
import io.duckula.ops.migration.Import;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What each part of an old installation becomes. Only ZooKeeper is contacted. */
@SuppressWarnings("NullAway.Init") // JUnit sets the fields.
class ImportSpecsIT {
    private static final String UUID = "3e11fa47-71ca-11e1-9e33-c80aa9429562";
    private static final Plugins PLUGINS = Plugins.load(List.of(Duckula.HOME.resolve("plugins")));

    @TempDir
    private Path folder;

    private OldInstallation old;
    private SpecStore specs;

    @BeforeEach
    void makeInstallations() throws IOException {
        old = new OldInstallation(folder);
        specs = store(SharedServers.uniqueName("/imported"));
        old.node("dbinsts/main", "url", "127.0.0.1", "port", 3306, "user", "cdc", "pwd", " 0123#: s3cret");
        old.file(
                "kafka/kafka-dev.properties",
                "common.others.kafka.common.bootstrap.servers=127.0.0.1:9092",
                "common.others.kafka.producer.compression.type=gzip",
                "common.others.kafka.producer.retries=0",
                "common.others.kafka.consumer.client.id=null");
        old.file(
                "redis/redis-dev.properties",
                "common.redis.redisserver.sentinelAry=127.0.0.1:26379,127.0.0.1:26380",
                "common.redis.redisserver.masterName=top",
                "common.redis.redisserver.defaultDb=2");
        old.columns("main", "shop", "orders", "buyer", "id");
    }

    @AfterEach
    void close() {
        old.close();
        specs.session().close();
    }

    @Test
    void aDryRunStoresNothingAndNoRunWritesToTheOldTree() throws Exception {
        task("t", "kafka", "shop`orders`{'topic':'a'}");
        try (AutoCloseable unused = old.lock("tasks/t")) {
            Import.Result dry = run(true);
            assertThat(dry.changes())
                    .map(change -> change.key().toString())
                    .containsExactly("instance/main", "middleware/kafka-dev", "task/t");
            assertThat(dry.notes()).anyMatch(note -> note.text().contains("still runs"));
            assertThatThrownBy(() -> run(false)).hasMessageContaining("still runs tasks/t");
        }
        assertThat(specs.snapshot().documents()).isEmpty();
        Map<String, Stat> before = old.fingerprint();

        assertThat(run(false).toString()).doesNotContain("s3cret");

        assertThat(specs.snapshot().toString()).doesNotContain("s3cret");
        assertThat(Objects.requireNonNull(specs.get(InstanceSpec.class, "main").password())
                        .resolve())
                .isEqualTo(" 0123#: s3cret");
        for (String root : List.of(old.root, old.root + "/new")) {
            specs.session().close();
            specs = store(root);
            assertThatThrownBy(() -> run(false)).hasMessageContaining("lies in the old tree");
        }
        assertThat(old.fingerprint()).isEqualTo(before);
    }

    @Test
    void aSecondRunMovesPositionsAndKeepsEdits() {
        task("t", "kafka", "shop`orders`{'topic':'a'}");
        task("edited", "kafka", "shop`orders`{'topic':'b'}");
        old.node("pos/t", "gtids", UUID + ":7", "ishalf", false);
        run(false);
        int version = specs.version();

        assertThat(run(false).changes()).hasSize(4).allMatch(change -> change.effect() == SpecChange.Effect.UNCHANGED);
        assertThat(specs.version()).isEqualTo(version);

        apply(specs.document(new SpecKey(Kind.TASK, "edited")).toYaml() + "onBadRow: deadLetter\n");
        old.node("pos/t", "gtids", UUID + ":9", "ishalf", false);

        assertThat(leftOut(run(false))).containsOnlyKeys("task/edited");
        assertThat(members(Kind.TASK, "t")).containsEntry("from", UUID + ":1-9");
        assertThat(members(Kind.TASK, "edited")).containsEntry("onBadRow", "deadLetter");
    }

    @Test
    void aJobIsNotAttachedToAStrangerOfTheSameId() {
        task("t", "kafka", "shop`orders`{'topic':'a'}");
        apply("{kind: instance, id: main, host: '127.0.0.2', user: cdc}");

        assertThat(leftOut(run(false)).get("task/t")).contains("instance/main has another address");
        assertThat(specs.keys(Kind.TASK)).isEmpty();
    }

    @Test
    void targetsBecomeMiddleware() {
        task(
                "own",
                "kafka",
                "shop`orders`{'topic':'a'}",
                "serializerEnum",
                "no",
                "ip",
                "127.0.0.3",
                "user",
                "u",
                "params",
                Map.of("producer.compression.type", "none"));
        task("keys", "kafkaIde", "shop`orders`{'topic':'k','splitkey':'id'}", "serializerEnum", "pb3ide");
        task("hash", "redis", "shop`orders`{'key':'o:%s','redisurl':'null'}", "serializerEnum", "no");
        task("string", "redis", "shop`orders`{'key':'o:%s','redisurl':'standalone|127.0.0.1:7000'}");
        task("cloud", "redis", "shop`orders`{'appid':'sentinel|10001','redisurl':'standalone|127.0.0.1:7000'}");
        old.node(
                "consumers/c",
                "taskOnlineId",
                "keys",
                "topic",
                "k",
                "senderConsumerEnum",
                "jdbc",
                "startPosition",
                -1,
                "cpu",
                500,
                "memory",
                1024,
                "rules",
                "shop`orders`{'dbinstanceid':'main','dbtb':'copy.orders'}");

        assertThat(leftOut(run(false))).containsOnlyKeys("task/cloud");

        assertThat(members(Kind.TASK, "own"))
                .containsEntry("instance", "127.0.0.3-3306-u")
                .containsEntry("middleware", "kafka-dev-own")
                .containsEntry("serializer", "plain-json");
        assertThat(members(Kind.MIDDLEWARE, "kafka-dev"))
                .isEqualTo(Map.of("type", "kafka", "url", "127.0.0.1:9092", "properties.compression.type", "gzip"));
        assertThat(members(Kind.TASK, "keys"))
                .containsEntry("serializer", "protobuf3-keys")
                .doesNotContainKey("legacyValues");
        assertThat(members(Kind.TASK, "hash"))
                .containsEntry("rules", "shop`orders`{'key':'o:%s','splitkey':'buyer'}")
                .doesNotContainKey("serializer");
        assertThat(members(Kind.MIDDLEWARE, "redis-dev"))
                .containsEntry("url", "redis-sentinel://127.0.0.1:26379,127.0.0.1:26380/2#top");
        assertThat(members(Kind.TASK, "string"))
                .containsEntry("middleware", "redis-127.0.0.1-7000")
                .containsEntry("rules", "shop`orders`{'key':'%s','splitkey':'buyer'}");
        assertThat(members(Kind.CONSUMER, "c"))
                .containsEntry("middleware", "jdbc-main")
                .containsEntry("group", "tams-group")
                .containsEntry("serializer", "protobuf3-keys")
                .containsEntry("resources.memory", "1024Mi")
                .containsEntry("rules", "shop`orders`{'dbtb':'copy.orders'}")
                .doesNotContainKey("from");

        apply("{kind: middleware, id: redis-app-10001, type: redis, url: 'redis://127.0.0.1:7001'}");
        assertThat(run(false).leftOut()).isEmpty();
        assertThat(members(Kind.TASK, "cloud")).containsEntry("middleware", "redis-app-10001");
    }

    @Test
    void serversNeedAnImageIfTheyRanContainers() throws IOException {
        old.file(
                "duckula-ops.properties",
                "common.os.ssh.pwd=no",
                "duckula.ops.starttask.pattern=tiller",
                "duckula.ops.starttask.claimname=shared",
                "common.kubernetes.apiserver.namespace.default=cdc");
        old.node("servers/127.0.0.4", "name", "一号", "serverPort", 22, "useDocker", "no");
        old.node("servers/127.0.0.5", "useDocker", "yes");

        assertThat(leftOut(run(false))).containsOnlyKeys("server/127.0.0.5", "server/kubernetes");
        assertThat(members(Kind.SERVER, "127.0.0.4"))
                .containsEntry("user", "duckula")
                .containsEntry("remark", "一号");

        assertThat(run("duckula:4", false).leftOut()).isEmpty();
        assertThat(members(Kind.SERVER, "127.0.0.5")).containsEntry("type", "docker");
        assertThat(members(Kind.SERVER, "kubernetes"))
                .isEqualTo(Map.of("type", "helm", "image", "duckula:4", "namespace", "cdc", "claimname", "shared"));
    }

    @Test
    void theStockNamespaceIsNoneAndATunnelIsMentioned() throws IOException {
        old.file(
                "duckula-ops.properties",
                "duckula.ops.starttask.pattern=tiller",
                "common.kubernetes.apiserver.namespace.default=-1");
        old.node(
                "tasks/t",
                "dbinst",
                "main",
                "isSsh",
                "yes",
                "senderEnum",
                "kafka",
                "middlewareInst",
                "dev",
                "rules",
                "shop`orders`{'topic':'t'}");

        Import.Result result = run("duckula:4", false);
        assertThat(members(Kind.SERVER, "kubernetes")).isEqualTo(Map.of("type", "helm", "image", "duckula:4"));
        assertThat(result.notes())
                .anyMatch(note -> note.subject().equals("task/t") && note.text().contains("SSH tunnel"));
    }

    @Test
    void whatCannotBeCarriedIsListedAndHoldsUpNothingElse() throws IOException {
        String rule = "shop`orders`{'topic':'a'}";
        task("good", "kafka", rule);
        task("custom", "kafka", rule, "busiEnum", "custom", "busiPluginDir", "/busi/mask");
        old.node("pos/custom", "fileName", "binlog.000007", "pos", 120);
        task("filtered", "kafka", rule, "busiEnum", "filter");
        task("cassandra", "cassandra", rule);
        task("profile", "kafka", rule, "middlewareInst", "gone");
        task("topicless", "kafka", "shop`orders`{}");
        task("split", "redis", "a`b`{'redisurl':'standalone|127.0.0.1:1'}&a`c`{}");
        task("bad id", "kafka", rule);
        task("lost", "kafka", rule);
        old.text("pos/lost", "{");
        old.text("tasks/damaged", "{\"pwd\": s3cret");
        old.node("tasksofflines/o", "taskOnlineId", "good");
        old.node("busiplugins/p", "pluginType", "task");
        old.file("es/es-dev.properties", "common.es.host.name=127.0.0.1", "common.es.host.port.rest=" + Ports.free());
        old.node("dbinsts/down", "url", "127.0.0.1", "port", Ports.free(), "user", "cdc");
        task("search", "es", "shop`orders`{'index':'i'}", "dbinst", "down");
        old.node("mappings/i-_doc", "index", "i", "db", "shop", "tb", "orders");

        Map<String, String> leftOut = leftOut(run(false));

        assertThat(specs.keys(Kind.TASK)).map(SpecKey::id).containsExactly("good", "search");
        Map<String, String> reasons = new HashMap<>(Map.of(
                "task/custom", "It stopped at binlog.000007:120.",
                "task/filtered", "has no node filter/filtered",
                "task/cassandra", "no receiver for cassandra",
                "task/profile", "kafka-gone.properties is missing",
                "task/topicless", "topic",
                "task/split", "2 targets",
                "task/bad id", "is not allowed",
                "task/lost", "pos/lost does not hold",
                "task/damaged", "does not hold"));
        reasons.putAll(Map.of("offline/o", "files", "plugin/p", "Port it", "index/i", "127.0.0.1"));
        assertThat(leftOut).containsOnlyKeys(reasons.keySet());
        reasons.forEach((subject, reason) ->
                assertThat(leftOut.get(subject)).contains(reason).doesNotContain("s3cret"));
    }

    /** A task of the instance {@code main} in protobuf 3, unless further members say otherwise. */
    private void task(String id, String sender, String rules, Object... members) {
        Stream<Object> usual = Stream.of(
                "dbinst",
                "main",
                "senderEnum",
                sender,
                "rules",
                rules,
                "serializerEnum",
                "protobuff3",
                "middlewareInst",
                "dev");
        old.node("tasks/" + id, Stream.concat(usual, Stream.of(members)).toArray());
    }

    private SpecStore store(String root) {
        return new SpecStore(
                ZooKeeperSession.open(
                        ZooKeeperSettings.of(SharedServers.zookeeper().address(), root)),
                new Secrets(Map.of(), folder));
    }

    private Import.Result run(boolean dryRun) {
        return run(null, dryRun);
    }

    private Import.Result run(@Nullable String image, boolean dryRun) {
        return new Import(engine())
                .run(new Import.Original(old.conf, null, null, ZoneOffset.ofHours(8), image), dryRun);
    }

    private void apply(String yaml) {
        engine().apply().withoutPreflight().run(List.of(new SpecText("edit", yaml)), false);
    }

    private Map<String, String> members(Kind kind, String id) {
        return specs.document(new SpecKey(kind, id)).flatten();
    }

    private static Map<String, String> leftOut(Import.Result result) {
        return result.leftOut().stream().collect(Collectors.toMap(Import.Remark::subject, Import.Remark::text));
    }

    @Test
    void theSharedFileOfFiltersMayNameOtherTasksTablesAndFunctions() throws IOException {
        old.file(
                "plugin/duckula-busi-filter.properties",
                "duckula.busi.filter.shop.orders.buyer.regular=a.*",
                "duckula.busi.filter.crm.leads.tenant.regular=acme",
                "duckula.busi.filter.shop.orders._.function=f");
        task("t", "kafka", "shop`orders`{'topic':'a'}", "busiEnum", "filter");

        assertThat(run(false).leftOut()).isEmpty();

        assertThat(specs.get(TaskSpec.class, "t").filters())
                .containsExactly(
                        Filter.of("shop.orders", "regular", "buyer", "a.*", true),
                        Filter.of("crm.leads", "regular", "tenant", "acme", true));
        assertThat(Preflight.of(
                                new SpecKey(Kind.TASK, "t"),
                                new EngineContext(specs, PLUGINS, new Installation(folder, folder)))
                        .ofSpec())
                .isEmpty();
    }

    private Engine engine() {
        return new Engine(specs, PLUGINS, new Installation(folder, folder));
    }
}
