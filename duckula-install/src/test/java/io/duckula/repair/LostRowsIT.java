package io.duckula.repair;

import static io.duckula.repair.RepairRig.CONSUMER;
import static io.duckula.repair.RepairRig.TASK;
import static io.duckula.repair.RepairRig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.common.request.RequestStatus;
import io.duckula.dump.repair.Inventory;
import io.duckula.sandbox.PostgresServer;
import io.duckula.sandbox.RedisServer;
import io.duckula.sandbox.testing.SharedServers;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;

/** A target or a topic that has lost what it had taken is filled again with no command. */
class LostRowsIT extends RepairTests {
    @ParameterizedTest
    @EnumSource(names = {"REDIS", "MYSQL", "POSTGRES"})
    void aTargetThatIsEmptiedWhileTheTaskRunsOrRests(Target target) {
        load(target, "");
        for (boolean running : List.of(true, false)) {
            awaitFirstLook();
            if (!running) {
                rig.stop(TASK);
            }
            if (target == Target.REDIS) {
                try (Jedis jedis = Target.jedis()) {
                    jedis.flushAll();
                }
            } else {
                target.execute("TRUNCATE " + rig.name + "_copy.t");
            }
            if (!running) {
                rig.start(TASK);
            }
            rig.sql("REPLACE INTO t VALUES (77, 'meanwhile')");
            rig.awaitEqual("t");
        }
        assertThat(rig.causes(TASK)).containsExactly("target-reset", "target-reset", "first-load");
    }

    @Test
    void alsoACopyThatIsEmptiedAsSoonAsItIsLoaded() {
        load(Target.MYSQL, "");
        Target.MYSQL.execute("TRUNCATE " + rig.name + "_copy.t");
        rig.awaitEqual("t");
    }

    @Test
    void aStandbyOfTheTargetThatIsPromotedWithoutTheLastWrites() {
        try (PostgresServer primary = PostgresServer.start();
                PostgresServer standby = primary.startStandby()) {
            rig = new RepairRig(data, Target.POSTGRES);
            rig.apply(
                    "{kind: middleware, id: m, type: jdbc, user: postgres, createTables: true, url: 'jdbc:postgresql://%s,%s/postgres?targetServerType=primary'}"
                            .formatted(primary.address(), standby.address()));
            rig.declareTask(rig.rules("t"));
            rig.start(TASK);
            String copy = rig.name + "_copy.t";
            eventually(() -> assertThat(rig.causes(TASK)).contains("first-load"));
            eventually(() -> assertThat(Target.select(standby, copy)).hasSize(20));

            standby.kill();
            rig.sql("DELETE FROM t WHERE id > 15");
            String end = SharedServers.mysql().position();
            eventually(() -> assertThat(rig.status(TASK).position()).isEqualTo(end));
            primary.kill();
            standby.restart();
            standby.execute("SELECT pg_promote()");

            eventually(() -> assertThat(Target.select(standby, copy)).hasSize(15));
            rig.stop(TASK);
        }
    }

    @Test
    void butNotACopyThatWasOnlyAltered() {
        load(Target.MYSQL, "");
        awaitFirstLook();
        String stamp = stamp();
        // A stamp holds the time of the table's creation, in whole seconds.
        String createdNow = "SELECT COUNT(*) FROM information_schema.TABLES WHERE TABLE_SCHEMA = '" + rig.name
                + "_copy' AND CREATE_TIME >= NOW()";
        eventually(() -> assertThat(SharedServers.mysql().queryLong(createdNow)).isZero());
        Target.MYSQL.execute("ALTER TABLE " + rig.name + "_copy.t ADD own INT, ALGORITHM = COPY");
        eventually(() -> assertThat(stamp()).isNotEqualTo(stamp));
        assertThat(rig.engine.requests(TASK).list())
                .extracting(RequestStatus::cause)
                .containsExactly("first-load");
    }

    private String stamp() {
        return new Inventory(rig.engine.job(TASK).readOnlyStore()).all().get(0).stamp();
    }

    /** A loss can be told only from what the task has seen in its target. */
    private void awaitFirstLook() {
        eventually(() -> assertThat(new Inventory(rig.engine.job(TASK).readOnlyStore()).all())
                .allMatch(entry -> !entry.stamp().isEmpty() && (entry.filled() || rig.target != Target.MYSQL)));
    }

    @Test
    void anIndexThatIsDeletedAndAppliedAgain() {
        load(Target.ELASTICSEARCH, "");
        rig.stop(TASK);
        SharedServers.search().request("DELETE", "/" + rig.name + "_t-*", "");
        rig.rules("t");
        rig.start(TASK);
        rig.awaitEqual("t");
    }

    @Test
    void anotherRedisBehindTheSameAddress() {
        load(Target.REDIS, "");
        try (Jedis jedis = Target.jedis()) {
            jedis.del(rig.name + ":t:1", rig.name + ":t:2");
        }
        Target.redis().kill();
        Target.redis().restart();
        rig.awaitEqual("t");
    }

    @Test
    void aRedisThatEvictsIsRefused() {
        try (RedisServer evicting = RedisServer.start("maxmemory 50mb", "maxmemory-policy allkeys-lru")) {
            rig = new RepairRig(data, Target.REDIS);
            assertThatThrownBy(() -> {
                        rig.apply("{kind: middleware, id: m, type: redis, url: 'redis://" + evicting.address() + "'}");
                        rig.declareTask(rig.rules("t"));
                        rig.engine.run(TASK).run();
                    })
                    .hasMessageContaining("maxmemory-policy");
        }
    }

    @Test
    void aTaskWhoseStateIsLostLoadsAgain() {
        load(Target.REDIS, "");
        rig.stop(TASK);
        rig.engine.delete(TASK);
        rig.sql("UPDATE t SET note = 'meanwhile'");
        rig.declareTask(rig.rules("t"));
        rig.start(TASK);
        rig.awaitEqual("t");
    }

    @Test
    void discardedDeadLettersLeaveAWarningUntilAResync() {
        rig = new RepairRig(data, Target.MYSQL);
        Target.MYSQL.execute(
                "CREATE SCHEMA " + rig.name + "_copy",
                "CREATE TABLE " + rig.name + "_copy.t (id INT PRIMARY KEY, note VARCHAR(20), CONSTRAINT " + rig.name
                        + " CHECK (id <> 5))");
        rig.declareTask(rig.rules("t") + ", onBadRow: deadLetter");
        rig.start(TASK);
        rig.awaitEqual("t", "NAME.t WHERE id <> 5");
        assertThat(rig.engine.requests(TASK).discardDeadLetters(Long.MAX_VALUE)).hasSize(1);
        assertThat(rig.warnings(TASK)).containsExactly("discarded:NAME.t");

        Target.MYSQL.execute("ALTER TABLE " + rig.name + "_copy.t DROP CONSTRAINT " + rig.name);
        rig.resync(TASK);
        rig.awaitEqual("t");
        assertThat(rig.warnings(TASK)).isEmpty();
    }

    @Test
    void partitionsThatAreAddedWhileTheConsumerIsBehind() throws Exception {
        behindOnATopic();
        rig.sql("UPDATE t SET note = 'first'");
        awaitSent();
        rig.stop(TASK);
        try (Admin admin = admin()) {
            admin.createPartitions(Map.of(rig.name, NewPartitions.increaseTo(5)))
                    .all()
                    .get();
        }
        rig.start(TASK);
        rig.sql("UPDATE t SET note = 'second'", "DELETE FROM t WHERE id < 8");
        awaitSent();
        assertThat(ends().entrySet()).filteredOn(end -> end.getValue() > 0).hasSize(1);
        assertThat(rig.warnings(TASK)).containsExactly("kafka-partitions:NAME");

        rig.stop(TASK);
        rig.declareConsumer(",'partitions':'5'", rig.rules("t"));
        rig.start(TASK);
        rig.sql("UPDATE t SET note = 'third'", "DELETE FROM t WHERE id < 12");
        awaitSent();
        assertThat(ends().values()).allMatch(end -> end > 0);
        eventually(() -> assertThat(rig.status(CONSUMER).requests())
                .extracting(RequestStatus::cause)
                .contains("repartitioned"));
        rig.start(CONSUMER);
        rig.awaitEqual("t");
    }

    @Test
    void recordsThatAreDeletedBeforeTheConsumerHasThem() throws Exception {
        behindOnATopic();
        rig.sql("DELETE FROM t WHERE id < 8", "UPDATE t SET note = 'unseen'");
        awaitSent();
        try (Admin admin = admin()) {
            admin.deleteRecords(Map.of(new TopicPartition(rig.name, 0), RecordsToDelete.beforeOffset(ends().get(0))))
                    .all()
                    .get();
        }
        rig.start(CONSUMER);
        rig.awaitEqual("t");
        assertThat(rig.causes(CONSUMER)).contains("purged");
    }

    @Test
    void aTopicThatIsCompactedPastChangesOfTheTargetsKey() throws Exception {
        rig = new RepairRig(data, Target.REDIS);
        rig.sql("ALTER TABLE t MODIFY note VARCHAR(20) NOT NULL UNIQUE");
        try (Admin admin = admin()) {
            admin.createTopics(List.of(new NewTopic(rig.name, 1, (short) 1)
                            .configs(Map.of(
                                    "cleanup.policy",
                                    "compact",
                                    "segment.ms",
                                    "100",
                                    "min.cleanable.dirty.ratio",
                                    "0.001"))))
                    .all()
                    .get();
        }
        rig.declareConsumer("", "rules: \"NAME`t`{'key':'NAME:t:%s','splitkey':'note'}\"");
        rig.start(TASK, CONSUMER);
        eventually(() -> assertThat(rig.causes(CONSUMER)).contains("first-load"));
        rig.stop(CONSUMER);
        rig.sql("UPDATE t SET note = CONCAT('a', id)", "UPDATE t SET note = CONCAT('b', id)");
        AtomicInteger writes = new AtomicInteger();
        await().atMost(RepairRig.PATIENCE).pollInterval(Duration.ofMillis(500)).until(() -> {
            rig.sql("UPDATE t SET note = 'c" + writes.incrementAndGet() + "' WHERE id = 20");
            return firstOffset() >= 20;
        });

        rig.start(CONSUMER);

        eventually(() -> assertThat(rig.inTarget("t").keySet()).hasSize(20).noneMatch(key -> key.startsWith("n")));
    }

    private long firstOffset() {
        try (KafkaConsumer<byte[], byte[]> reader =
                new KafkaConsumer<>(settings(), new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            reader.assign(List.of(new TopicPartition(rig.name, 0)));
            reader.seekToBeginning(reader.assignment());
            Iterator<ConsumerRecord<byte[], byte[]>> records =
                    reader.poll(Duration.ofSeconds(2)).iterator();
            return records.hasNext() ? records.next().offset() : 0;
        }
    }

    private void behindOnATopic() {
        rig = new RepairRig(data, Target.REDIS);
        rig.declareConsumer(",'partitions':'1'", rig.rules("t"));
        rig.start(TASK, CONSUMER);
        rig.awaitEqual("t");
        rig.stop(CONSUMER);
    }

    private void awaitSent() {
        String end = SharedServers.mysql().position();
        eventually(() -> assertThat(rig.status(TASK).position()).isEqualTo(end));
    }

    private Map<Integer, Long> ends() {
        try (KafkaConsumer<byte[], byte[]> reader =
                new KafkaConsumer<>(settings(), new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            return reader
                    .endOffsets(reader.partitionsFor(rig.name).stream()
                            .map(info -> new TopicPartition(rig.name, info.partition()))
                            .toList())
                    .entrySet()
                    .stream()
                    .collect(Collectors.toMap(end -> end.getKey().partition(), Map.Entry::getValue));
        }
    }

    private static Admin admin() {
        return Admin.create(settings());
    }

    private static Map<String, Object> settings() {
        return Map.of("bootstrap.servers", SharedServers.kafka().address(), "enable.metrics.push", false);
    }
}
