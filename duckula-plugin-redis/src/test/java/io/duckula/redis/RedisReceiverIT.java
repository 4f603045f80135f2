package io.duckula.redis;

import static io.duckula.redis.Fixtures.insert;
import static io.duckula.redis.Fixtures.map;
import static io.duckula.redis.Fixtures.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Comparison;
import io.duckula.plugin.receiver.Inspector;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.serializer.Message;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.RedisServer;
import io.duckula.testkit.TestBatch;
import io.duckula.testkit.TestContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol.Command;

class RedisReceiverIT {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Message BODY = Message.of("body".getBytes(UTF_8));
    private static RedisServer redis;

    private final RedisPlugin plugin = new RedisPlugin();
    private final TestContext context = new TestContext();
    private Jedis jedis;

    @BeforeAll
    static void start() {
        redis = RedisServer.startWithTls("user writer on >secret ~* +multi +exec +del +hset +ping");
    }

    @AfterAll
    static void stop() {
        if (redis != null) {
            redis.close();
        }
    }

    @BeforeEach
    void connect() {
        jedis = client(redis);
        jedis.flushAll();
    }

    @AfterEach
    void disconnect() {
        jedis.close();
    }

    private static Jedis client(RedisServer server) {
        return new Jedis(Ports.HOST, server.port(), (int) PATIENCE.toMillis());
    }

    private static Options options(String... pairs) {
        Map<String, String> options = map(pairs);
        options.putIfAbsent("url", "redis://" + redis.address());
        return Options.of(options);
    }

    private Map<Integer, DuckulaException> send(TestBatch batch, String... options) throws InterruptedException {
        try (Receiver receiver = plugin.open(options(options), context)) {
            return batch.sendTo(receiver).failures();
        }
    }

    private static TestBatch oneRow() {
        return new TestBatch().add(insert(table(), "1", "a"));
    }

    @Test
    void aFormerOwnerThatTriesAgainWritesNothingAndDropsNobody() throws Exception {
        TestContext first = context.nextOwner();
        try (Receiver earlier = plugin.open(options(), first);
                Inspector remover = plugin.inspect(options(), first)) {
            assertThat(oneRow().sendTo(earlier).failures()).isEmpty();
            List<Inspector.Entry> entries = new ArrayList<>();
            remover.scan(table(), entries::addAll);
            try (Receiver later = plugin.open(options(), first.nextOwner())) {
                for (int attempt = 0; attempt < 2; attempt++) {
                    TestBatch delayed =
                            new TestBatch().add(insert(table(), "2", "a")).sendTo(earlier);
                    assertThat(delayed.failures().get(0)).isInstanceOf(RetriableException.class);
                    assertThatThrownBy(() -> remover.remove(entries, Change.NO_VERSION))
                            .isInstanceOf(RetriableException.class);
                }
                assertThat(jedis.keys("*")).hasSize(1);
                assertThat(oneRow().sendTo(later).failures()).isEmpty();
            }
        }
    }

    @Test
    void aUserWhoMayNotEndClientsIsToldTheGrant() throws Exception {
        jedis.aclSetUser("plain", "on", ">secret", "~*", "+@all", "-client|kill");
        Map<String, String> login =
                map("url", "redis://" + Ports.HOST + ":" + redis.port(), "user", "plain", "password", "secret");

        assertThat(plugin.check(Options.of(login), List.of(table())))
                .filteredOn(finding -> finding.severity() == Finding.Severity.ERROR)
                .singleElement()
                .asString()
                .contains("+client|kill", "fence: false");
        login.put("fence", "false");
        assertThat(plugin.check(Options.of(login), List.of(table())))
                .noneMatch(finding -> finding.severity() == Finding.Severity.ERROR);
    }

    @Test
    void writesEveryLayout() throws Exception {
        try (Connection subscriber = new Connection(Ports.HOST, redis.port())) {
            subscriber.setSoTimeout((int) PATIENCE.toMillis());
            subscriber.sendCommand(Command.SUBSCRIBE, "news");
            subscriber.getOne();
            Change gone = insert(table("key", "%s"), "8", "a");
            TestBatch batch = new TestBatch()
                    .add(insert(table("key", "aaa:%s"), "6", null))
                    .add(insert(table("key", "%s"), "7", "a"), BODY)
                    .add(gone, BODY)
                    .add(gone.with(Operation.DELETE, gone.row(), null), BODY)
                    .add(insert(table("type", "stream"), "9", "a"), BODY)
                    .add(insert(table("type", "channel", "topic", "news"), "9", "a"), BODY);

            assertThat(send(batch, "streamLength", "100")).isEmpty();

            assertThat(jedis.keys("*")).containsExactlyInAnyOrder("aaa:6", "7", "d:t");
            assertThat(jedis.hgetAll("aaa:6")).isEqualTo(map("id", "6"));
            assertThat(jedis.get("7")).isEqualTo("body");
            assertThat(jedis.xrange("d:t", "-", "+").get(0).getFields())
                    .isEqualTo(map("value", "body", "duckula.version", "7"));
            assertThat(RedisConnection.text(subscriber.getObjectMultiBulkReply().get(2)))
                    .isEqualTo("body");
        }
    }

    @Test
    void writesNothingAfterABadRowOrAFatalOne() throws Exception {
        Map<Integer, DuckulaException> bad =
                send(oneRow().add(insert(table("splitkey", "name"), "2", null)).add(insert(table(), "3", "a")));
        Map<Integer, DuckulaException> fatal =
                send(oneRow().add(insert(table("type", "string"), "4", "a")).add(insert(table(), "5", "a")));

        assertThat(bad).containsOnlyKeys(1, 2);
        assertThat(bad.get(1)).isInstanceOf(BadRowException.class);
        assertThat(fatal).containsOnlyKeys(1, 2);
        assertThat(fatal.get(1)).isInstanceOf(FatalException.class).hasMessageContaining("serializer");
        assertThat(jedis.keys("*")).containsExactly("d:t:1");
    }

    @Test
    void checkFindsAKeyInAStreamsWayIfItMayLook() {
        jedis.set("d:t", "other");
        List<Table> tables = List.of(table("type", "stream"));

        assertThat(plugin.check(options(), tables)).extracting(Finding::code).contains(RedisCodes.WRONG_TYPE);
        assertThat(plugin.check(options("user", "writer", "password", "secret", "fence", "false"), tables))
                .extracting(Finding::severity)
                .containsOnly(Finding.Severity.OK);
    }

    @Test
    void keepsTheOldRowWhileMemoryIsFull() throws Exception {
        jedis.hset("d:t:1", "name", "old");
        jedis.configSet("maxmemory", "1");
        try {
            assertThat(send(oneRow()).get(0))
                    .isInstanceOf(RetriableException.class)
                    .hasMessageContaining("OOM");
            assertThat(jedis.hget("d:t:1", "name")).isEqualTo("old");
        } finally {
            jedis.configSet("maxmemory", "0");
        }
    }

    @Test
    void logsInOverTlsWithFewRights() throws Exception {
        String url = "rediss://" + Ports.HOST + ":" + redis.tlsPort();
        String certificate = redis.certificate().toString();
        assertThat(send(
                        oneRow(),
                        "url",
                        url,
                        "user",
                        "writer",
                        "password",
                        "secret",
                        "fence",
                        "false",
                        "tls.ca",
                        certificate,
                        "tls.cert",
                        certificate,
                        "tls.key",
                        redis.key().toString()))
                .isEmpty();
        assertThat(jedis.exists("d:t:1")).isTrue();

        assertThatThrownBy(() -> send(oneRow(), "url", url))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining("tls.ca");
        assertThatThrownBy(() -> send(oneRow(), "user", "writer", "password", "wrong-one"))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining("WRONGPASS")
                .hasMessageNotContaining("wrong-one");
    }

    /** Even with an append-only file, the server that answers may be a replica that lagged. */
    @Test
    void aLaterRunReportsEveryRestart() {
        try (RedisServer durable = RedisServer.start();
                RedisServer forgetful = RedisServer.start("appendonly no")) {
            assertThat(warningsAcross(durable, durable::restart)).containsOnlyKeys("redis-restart");
            assertThat(warningsAcross(forgetful, () -> {})).isEmpty();
            assertThat(warningsAcross(forgetful, forgetful::restart)).containsOnlyKeys("redis-restart");
        }
    }

    private Map<String, String> warningsAcross(RedisServer server, Runnable betweenRuns) {
        TestContext job = new TestContext();
        plugin.open(options("url", "redis://" + server.address()), job).close();
        betweenRuns.run();
        plugin.open(options("url", "redis://" + server.address()), job).close();
        return job.warnings();
    }

    @Test
    void followsAFailoverAndWarnsOfIt() throws Exception {
        try (RedisServer master = RedisServer.start();
                RedisServer replica = RedisServer.start("replicaof " + Ports.HOST + " " + master.port());
                Jedis promoted = client(replica)) {
            await().atMost(PATIENCE).until(() -> promoted.info().contains("master_link_status:up"));
            assertThat(send(oneRow(), "url", "redis://" + replica.address()).get(0))
                    .isInstanceOf(RetriableException.class)
                    .hasMessageContaining("READONLY");
            assertThat(plugin.check(options("url", "redis://" + replica.address()), List.of()))
                    .filteredOn(finding -> finding.severity() == Finding.Severity.ERROR)
                    .singleElement()
                    .matches(Finding::isOutage);

            try (RedisServer sentinel = RedisServer.startSentinel("main", master);
                    Jedis arbiter = client(sentinel);
                    Receiver receiver =
                            plugin.open(options("url", "redis-sentinel://" + sentinel.address() + "#main"), context)) {
                await().atMost(PATIENCE).ignoreExceptions().until(() -> arbiter.sentinelFailover("main") != null);
                await().atMost(PATIENCE).until(() -> {
                    oneRow().sendTo(receiver).failures();
                    return context.warnings().containsKey("redis-restart");
                });

                assertThat(new TestBatch()
                                .add(insert(table(), "2", "b"))
                                .sendTo(receiver)
                                .failures())
                        .isEmpty();
                // A promotion ends the connections that a server had.
                try (Jedis reconnected = client(replica)) {
                    assertThat(reconnected.hget("d:t:2", "name")).isEqualTo("b");
                }
            }
        }
    }

    @Test
    void findsWhatIsMissingWrongOrOrphaned() {
        Table table = table();
        jedis.hset("d:t:1", map("id", "1", "name", "a"));
        jedis.hset("d:t:2", map("id", "2", "name", "stale"));
        jedis.set("d:t:counter", "5");
        try (Inspector inspector = plugin.inspect(options())) {
            assertThat(inspector.compare(
                            List.of(insert(table, "1", "a"), insert(table, "3", "c"), insert(table, "2", null))))
                    .map(Comparison::toString)
                    .containsExactly("EQUAL", "MISSING", "DIFFERENT in name");

            List<Inspector.Entry> entries = new ArrayList<>();
            inspector.scan(table, entries::addAll);
            entries.removeIf(entry -> !inspector.keyOf(entry, table).isPresent(0));

            assertThat(inspector.remove(entries, Change.NO_VERSION)).isEqualTo(2);
            assertThat(jedis.keys("*")).containsExactly("d:t:counter");
        }
    }

    @Test
    void aTransactionThatIsRefusedForMemoryAtItsEndIsTriedAgain() {
        try (RedisConnection connection = RedisConnection.toMaster(new RedisSettings(options()))) {
            connection.pipeline(List.of(
                    new CommandArguments(Command.MULTI),
                    new CommandArguments(Command.SET).add("key").add("value")));
            jedis.configSet("maxmemory", "1");
            assertThatThrownBy(() -> connection.call(new CommandArguments(Command.EXEC)))
                    .isInstanceOf(RetriableException.class)
                    .hasMessageContainingAll("EXECABORT", "OOM", "maxmemory");
        } finally {
            jedis.configSet("maxmemory", "0");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " 007 ", "-0", "1e3", "9223372036854775808", "a\0b\r\n", "张😀"})
    void aValueReadsBackAsItWasInEveryLayoutThatStores(String text) throws Exception {
        Message message = Message.of(text.getBytes(UTF_8));
        assertThat(send(new TestBatch()
                        .add(insert(table(), "1", text))
                        .add(insert(table(), "2", text), message)
                        .add(insert(table("type", "stream"), "3", text), message)))
                .isEmpty();
        assertThat(jedis.hget("d:t:1", "name")).isEqualTo(text);
        assertThat(jedis.get("d:t:2")).isEqualTo(text);
        assertThat(jedis.xrange("d:t", "-", "+").get(0).getFields()).containsEntry("value", text);
    }

    @Test
    void aHashIsNoCopyOfARowThatReadersGetAsAString() {
        jedis.hset("d:t:1", map("id", "1", "name", "a"));
        try (Inspector inspector = plugin.inspect(options())) {
            assertThat(inspector.compare(List.of(insert(table("type", "string"), "1", "a"))))
                    .map(Comparison::toString)
                    .containsExactly("MISSING");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "writer"})
    void aLoadAddsNewKeysAndReplacesThoseThatExistWhateverTheUserMayAsk(String user) throws Exception {
        String[] login = user.equals("writer")
                ? new String[] {"user", user, "password", "secret", "fence", "false"}
                : new String[0];
        Table table = table();
        for (String name : List.of("first", "second")) {
            TestBatch rows = new TestBatch();
            IntStream.range(0, 1200)
                    .forEach(id -> rows.add(
                            Change.of(Operation.READ, null, Row.of(table, "" + id, name), Origin.of(0, "", ""), 1)));
            assertThat(send(rows, login)).isEmpty();
            assertThat(jedis.keys("*"))
                    .hasSize(1200)
                    .allSatisfy(key -> assertThat(jedis.hgetAll(key))
                            .containsOnlyKeys("id", "name")
                            .containsEntry("name", name));
            jedis.hset("d:t:1100", "stale", "x");
        }
    }
}
