package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.SandboxException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real primary and replica, of which the primary dies. */
class FailoverIT {
    @TempDir
    Path folder;

    private MysqlServer primary;
    private MysqlServer replica;
    private TaskRig rig;

    @BeforeEach
    void replicate() {
        primary = MysqlServer.start();
        replica = MysqlServer.builder().serverId(2).start();
        // Makes the replica's files and offsets differ from the primary's.
        replica.execute("FLUSH BINARY LOGS", "FLUSH BINARY LOGS");
        replica.replicateFrom(primary);
        rig = new TaskRig(folder, primary)
                .instance("hosts", "['" + primary.address() + "', '" + replica.address() + "']");
        Writer.createTable(primary, rig.database);
    }

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable opened : new AutoCloseable[] {rig, replica, primary}) {
            if (opened != null) {
                opened.close();
            }
        }
    }

    @Test
    void nothingIsLostWhenThePrimaryIsKilledUnderWrites() {
        assumeTrue(primary.gtid(), "failover needs GTIDs");
        Duckula.Running task = rig.apply().start();
        try (Writer unused = new Writer(primary, rig.database, 3)) {
            rig.awaitRecords(200);
            primary.execute("ALTER TABLE " + rig.database + ".orders ADD added INT AFTER id");
            rig.awaitRecords(400);
            // Replication is asynchronous. Holding the task back keeps it from delivering what the replica never gets.
            signal("STOP", task);
            dropBinlogLinks();
            awaitReplicated(primary.gtidSet());
            primary.kill();
        }
        replica.stopReplicating();
        signal("CONT", task);
        try (Writer unused = new Writer(replica, rig.database, 4)) {
            rig.awaitRecords(rig.records().size() + 200);
        }

        rig.awaitEqualTo(replica);
        assertThat(rig.status().get("state").asText()).isEqualTo("running");
        for (List<ConsumerRecord<String, String>> ofKey : rig.records().stream()
                .collect(Collectors.groupingBy(ConsumerRecord::key))
                .values()) {
            List<Long> versions = ofKey.stream().map(TaskRig::versionOf).toList();
            assertThat(versions).as("the versions of one key").last().isEqualTo(Collections.max(versions));
        }
    }

    @Test
    void aReplicaThatLacksDeliveredTransactionsStopsTheTask() {
        Duckula.Running task = rig.apply().start();
        await().atMost(TaskRig.PATIENCE)
                .ignoreExceptions()
                .until(() -> replica.query("SELECT * FROM " + rig.database + ".orders")
                        .isEmpty());
        replica.stopReplicating();
        primary.execute("INSERT INTO " + rig.database + ".orders (id) VALUES (1)");
        // On MariaDB these take the sequence numbers that the replica never received.
        replica.execute(
                "INSERT INTO " + rig.database + ".orders (id) VALUES (2)",
                "INSERT INTO " + rig.database + ".orders (id) VALUES (3)");
        rig.awaitRecords(1);
        String delivered = primary.position();
        primary.kill();

        task.awaitExit()
                .assertFailure(
                        1,
                        primary.gtid() ? "lacks the transactions" : "an offset from another server",
                        "position ID --set");
        assertThat(rig.position()).isEqualTo(delivered);
        assertThat(rig.records()).hasSize(1);
    }

    private void awaitReplicated(String gtids) {
        String function = primary.build() == MysqlBuild.MARIADB ? "MASTER_GTID_WAIT" : "WAIT_FOR_EXECUTED_GTID_SET";
        assertThat(replica.queryLong("SELECT " + function + "('" + gtids + "', 100)"))
                .isZero();
    }

    /** The replica connects again by itself, which the frozen task cannot. */
    private void dropBinlogLinks() {
        for (List<String> link :
                primary.query("SELECT id FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'")) {
            try {
                primary.execute("KILL " + link.get(0));
            } catch (SandboxException e) {
                assertThat(e).rootCause().hasMessageContaining("Unknown thread id");
            }
        }
    }

    private static void signal(String name, Duckula.Running process) {
        try {
            Process kill = new ProcessBuilder(
                            "sh", "-c", "kill -" + name + " " + process.handle().pid())
                    .start();
            assertThat(kill.onExit().join().exitValue()).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
