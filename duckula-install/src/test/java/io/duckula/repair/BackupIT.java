package io.duckula.repair;

import static io.duckula.repair.RepairRig.CONSUMER;
import static io.duckula.repair.RepairRig.TASK;
import static io.duckula.repair.RepairRig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.common.Installation;
import io.duckula.common.job.JobControl;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.engine.Engine;
import io.duckula.engine.Run;
import io.duckula.plugin.InvalidInputException;
import io.duckula.sandbox.testing.SharedServers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackupIT {
    private static final SpecKey EXACT = new SpecKey(Kind.TASK, "exact");

    @TempDir
    Path data;

    private RepairRig rig;

    @AfterEach
    void close() {
        rig.close();
    }

    private Engine engineIn(ZooKeeperSession session, Path home) {
        return new Engine(
                new SpecStore(session, new Secrets(Map.of(), home)),
                rig.engine.plugins(),
                new Installation(home, home));
    }

    private ZooKeeperSession otherRoot() {
        return ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), "/restored/" + rig.name));
    }

    /** The jobs go on for a while after the backup, so that their targets and the slot are ahead of it. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFleetWhoseRootIsWipedGoesOnFromItsBackupInAnother(boolean postgres) throws Exception {
        rig = postgres
                ? new RepairRig(data, Target.POSTGRES, SharedServers.postgres())
                : new RepairRig(data, Target.MYSQL);
        rig.declareTask(rig.rules("t"));
        rig.apply(
                "{kind: middleware, id: bus, type: kafka, url: '"
                        + SharedServers.kafka().address() + "'}",
                "{kind: middleware, id: cache, " + Target.REDIS.middleware() + "}",
                "{kind: task, id: exact, instance: i, middleware: bus, delivery: exactlyOnce, serializer: json, rules: \"NAME`t`{'topic':'NAME'}\"}",
                "{kind: consumer, id: c, source: bus, topic: NAME, group: NAME, serializer: json, instance: i, middleware: cache, rules: \"NAME`t`"
                        + Target.REDIS.items("t") + "\"}");
        Path file = data.resolve("duckula.backup");
        try (CommittedReader reader = new CommittedReader(SharedServers.kafka(), rig.name);
                ZooKeeperSession session = otherRoot()) {
            rig.killAfter(
                    () -> {
                        rig.awaitEqual("t");
                        rig.insert("t", 21, 21);
                        reader.through("insert 21");
                        CompletableFuture<Void> writes = CompletableFuture.runAsync(
                                () -> IntStream.rangeClosed(22, 60).forEach(id -> rig.insert("t", id, id)));
                        assertThat(rig.engine.backup().writeTo(file)).isEqualTo(7);
                        writes.join();
                        rig.sql(
                                "ALTER TABLE t ADD COLUMN more INT",
                                "UPDATE t SET more = 1 WHERE id = 1",
                                "DELETE FROM t WHERE id = 2");
                        reader.through("delete 2");
                        rig.awaitEqual("t");
                        if (postgres) {
                            awaitIdleSlots();
                        }
                    },
                    EXACT,
                    TASK,
                    CONSUMER);
            rig.session.client().delete().deletingChildrenIfNeeded().forPath("/" + rig.name);
            rig.sql("DELETE FROM t WHERE id = 3", "INSERT INTO t VALUES (61, 'missed', 2)");

            Engine restored = engineIn(session, data);
            assertThat(restored.restore().from(file).specs()).isEqualTo(7);
            List<Run> runs = Stream.of(EXACT, TASK, CONSUMER).map(restored::run).toList();
            List<CompletableFuture<Void>> ends = runs.stream()
                    .map(run -> CompletableFuture.runAsync(run::run, work -> new Thread(work).start()))
                    .toList();
            try {
                rig.insert("t", 62, 62);
                Map<String, Map<String, String>> rows = Target.select(rig.source, rig.name + ".t");
                eventually(() -> {
                    ends.forEach(end -> end.getNow(null));
                    assertThat(rig.inTarget("t")).isEqualTo(rows);
                    assertThat(Target.REDIS.read(rig.name, "t")).isEqualTo(rows);
                });
                assertThat(reader.through("insert 62")).hasSize(45).doesNotHaveDuplicates();
                if (postgres) {
                    assertThat(rig.source.queryLong(
                                    "SELECT count(*) FROM pg_replication_slots WHERE database = current_database()"))
                            .isEqualTo(2);
                }
            } finally {
                runs.forEach(Run::stop);
            }
            ends.forEach(CompletableFuture::join);
        }
    }

    @Test
    void aBackupThatIsOneCommitBehindKafkaDoesNotNeedTheSchemaOfThatCommit() throws Exception {
        rig = new RepairRig(data, Target.MYSQL);
        rig.declareTask(rig.rules("t"));
        rig.apply(
                "{kind: middleware, id: bus, type: kafka, url: '"
                        + SharedServers.kafka().address() + "'}",
                "{kind: task, id: exact, instance: i, middleware: bus, delivery: exactlyOnce, serializer: json, rules: \"NAME`t`{'topic':'NAME'}\"}");
        Path file = data.resolve("duckula.backup");
        String commit = "/jobs/task/exact/state/commit";
        try (CommittedReader reader = new CommittedReader(SharedServers.kafka(), rig.name);
                ZooKeeperSession session = otherRoot()) {
            rig.start(EXACT);
            rig.insert("t", 21, 21);
            reader.through("insert 21");
            rig.engine.backup().writeTo(file);
            rig.sql("ALTER TABLE t ADD COLUMN more INT", "DELETE FROM t WHERE id = 2");
            reader.through("delete 2");
            rig.stop(EXACT);
            Engine restored = engineIn(session, data);
            restored.restore().from(file);
            // How many commits followed the backup depends on timing, so their number is set to one.
            ObjectMapper json = new ObjectMapper();
            ObjectNode id = (ObjectNode) json.readTree(rig.session.read("/" + rig.name + commit));
            id.put("number", id.get("number").asLong() - 1);
            session.client().setData().forPath(session.settings().root() + commit, json.writeValueAsBytes(id));

            rig.sql("DELETE FROM t WHERE id = 3");
            Run run = restored.run(EXACT);
            CompletableFuture<Void> end = CompletableFuture.runAsync(run::run, work -> new Thread(work).start());
            try {
                assertThat(reader.through("delete 3")).hasSize(3).doesNotHaveDuplicates();
            } finally {
                run.stop();
                end.join();
            }
        }
    }

    @Test
    void whatDoesNotFitIsRefusedWholeAndWhatDoesKeepsAllState() throws Exception {
        rig = new RepairRig(data, Target.REDIS);
        rig.declareTask(rig.rules("t"));
        rig.apply("{kind: instance, id: secret, host: db, user: u, password: s3cret, timeZone: UTC}");
        rig.start(TASK);
        rig.awaitEqual("t");
        rig.stop(TASK);
        rig.engine.job(TASK).warn("truncate", "It was.", "Resync.");
        new JobControl(rig.session, "task", "t").start();
        Path file = data.resolve("duckula.backup");
        rig.engine.backup().writeTo(file);
        byte[] whole = Files.readAllBytes(file);
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(new String(gunzip(whole), UTF_8)).doesNotContain("s3cret");

        try (ZooKeeperSession session = otherRoot()) {
            Engine other = engineIn(session, data);
            Random random = new Random(21);
            for (int round = 0; round < 60; round++) {
                byte[] broken = Arrays.copyOf(whole, round % 2 == 0 ? random.nextInt(whole.length) : whole.length);
                // The file differs from run to run, and a flip may leave its content as it was.
                while (catchThrowable(() -> gunzip(broken)) == null) {
                    broken[10 + random.nextInt(whole.length - 30)] ^= 0x55;
                }
                Path damaged = Files.write(data.resolve("damaged"), broken);
                assertThatThrownBy(() -> other.restore().from(damaged))
                        .isInstanceOf(InvalidInputException.class)
                        .hasMessageContaining("damaged");
            }
            assertThatThrownBy(() ->
                            engineIn(session, data.resolve("keyless")).restore().from(file))
                    .hasMessageContainingAll("has no key", "secret.key");
            assertThatThrownBy(() -> other.backup().writeTo(file)).hasMessageContaining("no spec");
            assertThat(session.stat(session.settings().root())).isNull();
            assertThatThrownBy(() -> rig.engine.restore().from(file)).hasMessageContaining("only into an empty root");

            other.restore().from(file);
            assertThat(other.specs().snapshot().documents())
                    .isEqualTo(rig.engine.specs().snapshot().documents());
            assertThat(other.job(TASK).status()).isEqualTo(rig.status(TASK));
            assertThat(other.history("t").position())
                    .isEqualTo(rig.engine.history("t").position());
            assertThat(other.history("t").tables())
                    .isEqualTo(rig.engine.history("t").tables());
            assertThat(other.events(TASK)).isEqualTo(rig.engine.events(TASK));
            assertThat(new JobControl(session, "task", "t").isStarted()).isTrue();
        }
    }

    private static byte[] gunzip(byte[] packed) throws IOException {
        return new GZIPInputStream(new ByteArrayInputStream(packed)).readAllBytes();
    }

    /** Both slots move past a change that is not captured, for which the exact task commits nothing in Kafka. */
    private void awaitIdleSlots() {
        rig.sql("CREATE TABLE uncaptured (id INT)");
        long end = rig.source.queryLong("SELECT (pg_current_wal_flush_lsn() - '0/0')::bigint");
        eventually(() -> assertThat(rig.source.queryLong("SELECT count(*) FROM pg_replication_slots"
                        + " WHERE database = current_database() AND confirmed_flush_lsn - '0/0' >= " + end))
                .isEqualTo(2));
    }
}
