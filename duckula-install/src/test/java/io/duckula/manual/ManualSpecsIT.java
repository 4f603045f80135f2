package io.duckula.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.Installation;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.e2e.Duckula;
import io.duckula.e2e.ExampleBuild;
import io.duckula.engine.Apply;
import io.duckula.engine.Engine;
import io.duckula.engine.SpecChange;
import io.duckula.engine.SpecText;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Applies each example of the manual, beside the specs that it refers to. Only an index makes apply reach a server. */
class ManualSpecsIT {
    private static final String CONTEXT = """
            - {kind: instance, id: shop, host: '%1$s', user: root}
            - {kind: instance, id: main, host: '%1$s', user: root}
            - {kind: middleware, id: search, type: elasticsearch, url: '%2$s'}
            - {kind: middleware, id: copy, type: jdbc, url: 'jdbc:mysql://%1$s', user: root}
            - {kind: middleware, id: bus, type: kafka, url: '127.0.0.1:1'}
            - {kind: middleware, id: cache, type: redis, url: 'redis://127.0.0.1:1'}
            - {kind: task, id: orders, instance: shop, middleware: bus, rules: "shop`orders`{'topic':'orders'}"}
            - {kind: task, id: users, instance: shop, middleware: bus, rules: "shop`users`{'topic':'users'}"}
            - {kind: server, id: cdc-2, type: docker, host: '127.0.0.1:1', user: u, password: p, image: i}
            """;
    private static final String TASK = """
            kind: task
            id: example
            instance: shop
            middleware: bus
            rules: "shop`*`{'topic':'shop'}&shop_`orders_`{'topic':'shards'}"
            """;
    private static final String TABLES = """
            CREATE DATABASE IF NOT EXISTS test
            CREATE TABLE test.user_info (id INT PRIMARY KEY)
            CREATE TABLE test.user_addr (id INT PRIMARY KEY, user_id INT, addr TEXT)
            CREATE DATABASE shop
            CREATE TABLE shop.customers (id INT PRIMARY KEY, name TEXT)
            CREATE TABLE shop.products LIKE shop.customers
            CREATE TABLE shop.tags LIKE shop.customers
            CREATE TABLE shop.orders (id INT PRIMARY KEY, customer_id INT, KEY (customer_id))
            CREATE TABLE shop.order_items (id INT PRIMARY KEY, order_id INT, product_id INT, KEY (order_id), KEY (product_id))
            CREATE TABLE shop.order_tags (order_id INT, tag_id INT, PRIMARY KEY (order_id, tag_id), KEY (tag_id))
            """;

    private static MysqlServer mysql;

    @BeforeAll
    static void startMysql() {
        mysql = MysqlServer.start();
        mysql.execute(TABLES.lines().toArray(String[]::new));
    }

    @AfterAll
    static void stopMysql() {
        if (mysql != null) {
            mysql.close();
        }
    }

    /** An example without a kind shows fields of a task. {@link QuickStartIT} applies the quick start's specs. */
    private static Stream<String> examples() {
        return Checkout.pages().stream()
                .filter(page -> !page.name().startsWith("docs/quickstart"))
                .flatMap(page -> page.blocks("yaml").stream())
                .map(block -> Checkout.find("(?m)^\\{?(kind):", block).isEmpty() ? TASK + block : block)
                .distinct();
    }

    private static boolean needsPlugin(String example) {
        return !Checkout.find("(?m)^(kind: plugin|plugins:)", example).isEmpty();
    }

    static Stream<String> examplesWithoutPlugin() {
        return examples().filter(example -> !needsPlugin(example));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("examplesWithoutPlugin")
    void isStored(String example, @TempDir Path data) {
        assertStored(example, data);
    }

    @Test
    @Tag("long")
    void thoseThatNeedTheExamplePluginAreStoredOnceItIsBuilt(@TempDir Path folder) throws Exception {
        Path built = ExampleBuild.run("mongodb-plugin", folder).resolve("plugin");
        String specs = examples().filter(ManualSpecsIT::needsPlugin).collect(Collectors.joining("---\n"));

        assertStored(specs.replace("/opt/plugins/mongodb", built.toString()), folder.resolve("data"));
    }

    private static void assertStored(String example, Path data) {
        String search = SharedServers.search().url();
        try (ZooKeeperSession session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), SharedServers.uniqueName("/manual")))) {
            Apply apply = Engine.open(session, new Installation(Duckula.HOME, data), Map.of())
                    .apply()
                    .withoutPreflight();
            apply.run(List.of(new SpecText("context", CONTEXT.formatted(mysql.address(), search))), false);
            List<SpecText> texts = List.of(new SpecText(example, example.replace("http://127.0.0.1:9200", search)));

            assertThat(apply.run(texts, false).changes()).hasSize(example.split("(?m)^---$").length);
            assertThat(apply.run(texts, true).changes())
                    .allMatch(change -> change.effect() == SpecChange.Effect.UNCHANGED);
        }
    }
}
