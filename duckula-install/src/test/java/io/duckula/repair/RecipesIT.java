package io.duckula.repair;

import static io.duckula.repair.RepairRig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.duckula.common.spec.SpecKey;
import io.duckula.sandbox.testing.SharedServers;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;

/** Runs the manual's recipes of one table each, from both kinds of source. */
@ParameterizedClass
@EnumSource(names = {"MYSQL", "POSTGRES"})
@Tag("long")
class RecipesIT extends RepairTests {
    @Parameter
    Target source;

    private List<ConsumerRecord<String, String>> records(String topic) {
        rig.throwIfFailed();
        return new TestTopic(SharedServers.kafka().address(), topic.replace("NAME", rig.name)).read();
    }

    private void awaitValues(String topic, String... parts) {
        eventually(() -> assertThat(records(topic))
                .as(topic)
                .extracting(ConsumerRecord::value)
                .hasSameSizeAs(parts)
                .satisfies(values -> assertThat(String.join("\n", values)).contains(parts)));
    }

    private void logOldRows(String table) {
        if (source == Target.POSTGRES) {
            rig.sql("ALTER TABLE " + table + " REPLICA IDENTITY FULL");
        }
    }

    @Test
    void eachTableHasItsOwnTopic() {
        rig = Recipes.rig(data, source, Target.REDIS, "bus");
        rig.sql("CREATE SCHEMA NAME_0", "CREATE SCHEMA NAME_1");
        rig.create("NAME_0.a", 1, 1);
        rig.create("NAME_1.a", 2, 2);
        SpecKey task = Recipes.start(rig, "A topic for each table");
        rig.insert("NAME_0.a", 3, 3);
        rig.insert("NAME_1.a", 4, 4);
        rig.insert("t", 30, 30);
        awaitValues("cdc.NAME_0.a", "n3");
        awaitValues("cdc.NAME_1.a", "n4");

        rig.sql("CREATE SCHEMA NAME_2");
        rig.create("NAME_2.a", 5, 5);
        rig.create("NAME_0.later", 6, 6);

        awaitValues("cdc.NAME_2.a", "n5");
        awaitValues("cdc.NAME_0.later", "n6");
        assertThat(records("cdc.NAME.t")).isEmpty();
        assertThat(rig.warnings(task)).isEmpty();
    }

    @Test
    void aTenantsCopyFollowsItsRowsAndAnEditOfTheTransform() {
        Target copy = source == Target.MYSQL ? Target.POSTGRES : Target.MYSQL;
        rig = Recipes.rig(data, source, copy, "copy");
        rig.sql(
                "CREATE TABLE orders (id INT PRIMARY KEY, tenant VARCHAR(9), ssn VARCHAR(9), total DECIMAL(10,2))",
                "INSERT INTO orders VALUES (1, 'acme', 's', 10.05), (2, 'other', 's', 2), (3, 'acme', 's', NULL), (4, NULL, 's', 4), (5, 'acme', 's', 5)");
        SpecKey task = Recipes.start(rig, "One tenant's rows");
        String expected =
                "(SELECT id, tenant, total AS net, ROUND(total * 1.2, 2) AS gross FROM NAME.orders WHERE tenant = 'acme') x";
        rig.awaitEqual("orders", expected);

        rig.sql(
                "UPDATE orders SET tenant = 'acme' WHERE id = 2",
                "UPDATE orders SET tenant = 'other' WHERE id = 5",
                "UPDATE orders SET total = 7.77 WHERE id = 3",
                "UPDATE orders SET id = 11 WHERE id = 1",
                "INSERT INTO orders VALUES (6, 'acme', 's', -0.01), (7, 'other', 's', 7)");
        rig.awaitEqual("orders", expected);
        assertThat(Shapes.of(copy.database(), rig.name + "_copy", "orders"))
                .containsOnlyKeys("id", "tenant", "net", "gross");

        rig.apply(Recipes.of("One tenant's rows")
                .get(0)
                .replace("\"acme\"", "\"other\"")
                .replace("1.2", "1.07"));
        rig.awaitEqual("orders", expected.replace("acme", "other").replace("1.2", "1.07"));
        assertThat(rig.engine
                        .verify(task)
                        .compare(RepairRig.PATIENCE, rig.requester())
                        .comparison()
                        .found())
                .isZero();
        assertThat(rig.warnings(task)).isEmpty();
    }

    @Test
    void anOutboxSendsEachInsertOnce() {
        rig = Recipes.rig(data, source, Target.REDIS, "bus");
        rig.sql(
                "CREATE TABLE outbox (id INT PRIMARY KEY, aggregate VARCHAR(20), aggregate_id INT, body TEXT)",
                "INSERT INTO outbox VALUES (1, 'order', 7, 'before the task')");
        SpecKey task = Recipes.start(rig, "An outbox");
        rig.sql(
                "INSERT INTO outbox VALUES (2, 'order', 7, '{\"placed\": 7}'), (3, 'user', 8, 'héllo')",
                "UPDATE outbox SET body = 'edited'",
                "UPDATE outbox SET id = 30 WHERE id = 3",
                "DELETE FROM outbox WHERE id = 2");
        awaitValues("NAME.events.user", "héllo");
        rig.stop(task);
        rig.start(task);
        rig.engine.resync(task).run(List.of(), "", RepairRig.PATIENCE, rig.requester());
        rig.sql("TRUNCATE outbox", "INSERT INTO outbox VALUES (4, 'order', 7, 'paid')");

        eventually(() -> assertThat(records("NAME.events.order"))
                .extracting(ConsumerRecord::key, ConsumerRecord::value)
                .containsExactly(tuple("7", "{\"placed\": 7}"), tuple("7", "paid")));
        assertThat(records("NAME.events.user"))
                .extracting(ConsumerRecord::value)
                .containsExactly("héllo");
        assertThat(rig.warnings(task)).isEmpty();

        rig.sql("INSERT INTO outbox VALUES (5, 'no/name', 7, 'x')");
        assertThat(rig.failure(task)).contains("template-value", "aggregate");
    }

    private void createUsers() {
        rig = Recipes.rig(data, source, Target.REDIS, "cache");
        rig.sql(
                "CREATE TABLE users (id INT PRIMARY KEY, email VARCHAR(20))",
                "INSERT INTO users VALUES (1, 'a'), (2, 'b'), (3, 'c')");
    }

    @Test
    void aChangeDeletesTheKeysOfBothItsRows() {
        createUsers();
        logOldRows("users");
        String prefix = rig.name + ":user:";
        try (Jedis jedis = Target.jedis()) {
            Stream.of("a", "b", "c", "new", "added", "stranger").forEach(email -> jedis.set(prefix + email, "cached"));
            SpecKey task = Recipes.start(rig, "A cache that is invalidated");

            rig.sql(
                    "UPDATE users SET email = 'new' WHERE id = 1",
                    "DELETE FROM users WHERE id = 2",
                    "INSERT INTO users VALUES (5, NULL), (4, 'added')");

            eventually(() -> {
                rig.throwIfFailed();
                assertThat(jedis.keys(prefix + "*")).containsOnly(prefix + "c", prefix + "stranger");
            });
            assertThat(rig.causes(task)).isEmpty();
        }
    }

    @Test
    void anEntryWithATtlExpiresAndIsNotRestored() {
        createUsers();
        SpecKey task = Recipes.start(rig, "A cache that expires");

        rig.sql(
                "UPDATE users SET email = 'new' WHERE id < 3",
                "DELETE FROM users WHERE id = 2",
                "INSERT INTO users VALUES (4, 'added')");

        rig.awaitEqual("user", "NAME.users WHERE id <> 3");
        try (Jedis jedis = Target.jedis()) {
            assertThat(jedis.ttl(rig.name + ":user:1")).isBetween(400L, 600L);
        }
        assertThat(rig.causes(task)).isEmpty();
    }
}
