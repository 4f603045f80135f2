package io.duckula.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.duckula.browser.Chromium.ENGLISH;
import static io.duckula.e2e.api.ConsoleRig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Page;
import io.duckula.e2e.api.ConsoleRig;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.RedisServer;
import io.duckula.sandbox.testing.SharedServers;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** The guided flow into each target but Elasticsearch, which {@link NewSyncIT} has. */
@Tag("long")
class OtherTargetsIT {
    private final MysqlServer mysql = SharedServers.mysql();
    private final String name = SharedServers.uniqueName("books");
    private final ConsoleRig rig = ConsoleRig.emptied();

    @BeforeEach
    void createTheSource() {
        mysql.execute(
                "CREATE DATABASE " + name,
                "USE " + name,
                "CREATE TABLE " + name + " (id INT PRIMARY KEY, title TEXT)",
                "INSERT INTO " + name + " VALUES (1, 'before')");
        rig.apply("{kind: instance, id: shop, host: '%s', user: root}".formatted(mysql.address()));
    }

    @AfterEach
    void stopTheJobs() {
        rig.empty();
    }

    @Test
    void intoAnotherDatabaseWhoseStallIsPostedAsLag() throws SQLException {
        String copy = SharedServers.uniqueName("copy");
        String table = copy + "." + name;
        mysql.execute("CREATE DATABASE " + copy);

        sync("jdbc", Map.of("url", "jdbc:mysql://" + mysql.address() + "/" + copy, "user", "root"));

        await().atMost(PATIENCE).ignoreExceptions().until(() -> mysql.queryLong("SELECT COUNT(*) FROM " + table) == 2);
        try (Connection locker = mysql.connect();
                Statement statement = locker.createStatement()) {
            statement.execute("LOCK TABLES " + table + " READ");
            insert(3);
            ConsoleRig.awaitAlert(name + " lag firing");
        }
        ConsoleRig.awaitAlert(name + " lag resolved");
        await().atMost(PATIENCE).until(() -> mysql.queryLong("SELECT COUNT(*) FROM " + table) == 3);
    }

    @Test
    void intoRedis() {
        try (RedisServer redis = RedisServer.start();
                Jedis jedis = new Jedis(Ports.HOST, redis.port(), (int) PATIENCE.toMillis())) {
            sync("redis", Map.of("url", "redis://" + redis.address()));

            await().atMost(PATIENCE).until(() -> jedis.dbSize() == 2);
            assertThat(jedis.keys("*"))
                    .map(key -> jedis.hget(key, "title"))
                    .containsExactlyInAnyOrder("before", "after");
        }
    }

    @Test
    void intoKafka() {
        String brokers = SharedServers.kafka().address().toString();

        sync("kafka", Map.of("url", brokers));

        StringBuilder messages = new StringBuilder();
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        brokers,
                        "auto.offset.reset",
                        "earliest",
                        "group.id",
                        name,
                        "allow.auto.create.topics",
                        "false"),
                new StringDeserializer(),
                new StringDeserializer())) {
            consumer.subscribe(List.of(name));
            await().atMost(PATIENCE).pollInSameThread().untilAsserted(() -> {
                consumer.poll(Duration.ofMillis(500)).forEach(message -> messages.append(message.value()));
                assertThat(messages).contains("before", "after");
            });
        }
    }

    /** Goes through the flow, and once the dump has finished adds a row, which only the task can deliver. */
    private void sync(String type, Map<String, String> fields) {
        try (Tab tab = Chromium.operator(rig, ENGLISH)) {
            Page page = tab.open("newsync").page();
            tab.button("Continue").click();
            page.selectOption("#database", name);
            tab.settled().page().locator("#tables").getByLabel(name).check();
            tab.button("Continue").click();
            page.selectOption("[name=type]", type);
            tab.settled().page().fill("[name=id]", "target");
            fields.forEach((field, value) -> page.fill("[name=" + field + "]", value));

            tab.screenshot("sync-3-" + type).button("Continue").click();
            assertThat(tab.settled().page().locator("#step-4").count())
                    .as(tab.text())
                    .isOne();
            tab.screenshot("sync-4-" + type).button("Start the sync").click();
            assertThat(tab.settled().page().locator(".notices .error").count())
                    .as(tab.text())
                    .isZero();
            page.locator("#step-5 ~ fieldset .primary").click();
            assertThat(page.locator("#state")).hasText("Running");
            tab.link("Verify and repair").click();
            assertThat(page.locator("#ended-requests tbody")).containsText("first-load");
            tab.screenshot("loaded-" + type);
        }
        insert(2);
    }

    private void insert(int id) {
        mysql.execute("INSERT INTO " + name + "." + name + " VALUES (" + id + ", 'after')");
    }
}
