package io.duckula.repair;

import static io.duckula.repair.RepairRig.CONSUMER;
import static io.duckula.repair.RepairRig.TASK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.plugin.FatalException;
import io.duckula.sandbox.Maven;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.zookeeper.client.FourLetterWordMain;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The oldest releases of Kafka and ZooKeeper that duckula names work, and the ones before them are refused. */
@Tag("long")
class OldServersIT extends RepairTests {
    private static final String BROKER = """
        listeners=PLAINTEXT://%s
        zookeeper.connect=%s/%s-broker
        log.dirs=records
        offsets.topic.replication.factor=1
        offsets.topic.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        group.initial.rebalance.delay.ms=0
        log.cleaner.enable=false
        authorizer.class.name=kafka.security.auth.SimpleAclAuthorizer
        allow.everyone.if.no.acl.found=true
        """;

    private final int port = Ports.free();
    private final String address = Ports.HOST + ":" + port;
    private final List<Process> servers = new ArrayList<>();

    @AfterEach
    void endTheServers() {
        servers.forEach(server -> server.destroyForcibly().onExit().join());
    }

    @Test
    void zooKeeper35IsRefused() throws IOException {
        startZooKeeper("3.5.10");
        assertThatThrownBy(() -> ZooKeeperSession.open(ZooKeeperSettings.of(address, "/duckula")))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining("older than 3.6");
    }

    @Test
    void zooKeeper36Works() throws IOException {
        startZooKeeper("3.6.4");
        try (ZooKeeperSession session = ZooKeeperSession.open(ZooKeeperSettings.of(address, "/duckula"))) {
            session.ensure("/duckula/node");
            assertThat(session.children("/duckula")).contains("node");
        }
    }

    @Test
    void kafka20IsRefused() throws IOException {
        startKafka("2.0.1");
        rig.start(TASK);
        assertThat(rig.failure(TASK)).contains("older than 2.1");
    }

    @Test
    void kafka21CarriesChanges() throws IOException {
        startKafka("2.1.1");
        rig.start(TASK, CONSUMER);
        rig.awaitEqual("t");
        rig.sql("UPDATE t SET note = 'changed' WHERE id < 5", "DELETE FROM t WHERE id = 9");
        rig.awaitEqual("t");
        rig.stop(CONSUMER);
        rig.stop(TASK);
    }

    @Test
    void aMissingIdempotentWriteIsNamed() throws Exception {
        startKafka("2.1.1");
        try (Admin admin = new TestTopic(address, rig.name).admin()) {
            ResourcePattern cluster = new ResourcePattern(ResourceType.CLUSTER, "kafka-cluster", PatternType.LITERAL);
            admin.createAcls(List.of(new AclBinding(
                            cluster, new AccessControlEntry("User:*", "*", AclOperation.ALL, AclPermissionType.ALLOW))))
                    .all()
                    .get();
            admin.createAcls(List.of(new AclBinding(
                            cluster,
                            new AccessControlEntry(
                                    "User:*", "*", AclOperation.IDEMPOTENT_WRITE, AclPermissionType.DENY))))
                    .all()
                    .get();
        }
        rig.apply("{kind: middleware, id: bus, type: kafka, fence: false, url: '" + address + "'}");
        rig.start(TASK);
        rig.insert("t", 21, 21);
        assertThat(rig.failure(TASK)).contains("IdempotentWrite");
    }

    private void startZooKeeper(String version) throws IOException {
        start(
                "org.apache.zookeeper.server.ZooKeeperServerMain",
                "dataDir=nodes\nadmin.enableServer=false\nclientPortAddress=%s\nclientPort=%d\n"
                        .formatted(Ports.HOST, port),
                "org.apache.zookeeper:zookeeper:" + version,
                "io.dropwizard.metrics:metrics-core:4.2.40",
                "org.xerial.snappy:snappy-java:1.1.10.8");
        // It opens its port before it serves sessions.
        await().atMost(RepairRig.PATIENCE)
                .ignoreExceptions()
                .until(() -> FourLetterWordMain.send4LetterWord(Ports.HOST, port, "srvr")
                        .contains("Mode: standalone"));
    }

    /** The client for ZooKeeper that came with these brokers does not run on Java 17. */
    private void startKafka(String version) throws IOException {
        rig = new RepairRig(data, Target.REDIS);
        start(
                "kafka.Kafka",
                BROKER.formatted(address, SharedServers.zookeeper().address(), rig.name),
                "org.apache.kafka:kafka_2.12:" + version,
                "org.apache.zookeeper:zookeeper:3.5.10");
        rig.apply(
                new TestTopic(address, rig.name).middleware(),
                "{kind: task, id: t, instance: i, middleware: bus, rules: \"NAME`t`{'topic':'NAME'}\"}",
                "{kind: consumer, id: c, source: bus, topic: NAME, instance: i, middleware: m, " + rig.rules("t")
                        + "}");
    }

    private void start(String mainClass, String settings, String... artifacts) throws IOException {
        Path jars = Maven.jars("old-server", artifacts);
        servers.add(new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        jars.resolve("*").toString(),
                        mainClass,
                        Files.writeString(data.resolve("server.cfg"), settings).toString())
                .directory(data.toFile())
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.INHERIT)
                .start());
        await().atMost(RepairRig.PATIENCE).ignoreExceptions().untilAsserted(() -> new Socket(Ports.HOST, port).close());
    }
}
