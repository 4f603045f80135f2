package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.common.job.JobState;
import io.duckula.common.job.JobStatus;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every route into a join index, on the packaged command line and real servers. */
class JoinIndexIT {
    private static final String DIRECT = """
            {kind: task, id: direct, instance: i, middleware: es, rules: "TABLES{'index':'NAME'}", from: '%s', onBadRow: %s}
            """;

    private static final String THROUGH_KAFKA = """
            {kind: middleware, id: bus, type: kafka, url: '%1$s', properties: {session.timeout.ms: 6000}}
            ---
            {kind: task, id: feed, instance: i, middleware: bus, serializer: %2$s, from: '%3$s',
             rules: "TABLES{'topic':'NAME','partitions':'3'}"}
            ---
            {kind: consumer, id: index, source: bus, topic: NAME, group: NAME, serializer: %2$s, instance: i,
             middleware: es, rules: "TABLES{'index':'NAME'}"}
            """;

    private final Random random = new Random(4);
    private JoinIndexRig rig;

    @BeforeEach
    void createTables(@TempDir Path folder) {
        rig = new JoinIndexRig(folder);
    }

    @AfterEach
    void endProcesses() {
        if (rig != null) {
            rig.close();
        }
    }

    @Test
    @Tag("long")
    void aDumpATaskAndALaggingConsumerEndEqualToTheSourceAlthoughEachIsKilled() throws IOException {
        rig.write(random, 300);
        rig.apply(DIRECT.formatted(rig.position(), "stop") + "---\n" + throughKafka("protobuf3")
                + "---\n{kind: dump, id: full, task: direct, chunkRows: 10, rowsPerSecond: 25}");
        Duckula.Running feed = start("task", "feed");
        Duckula.Running direct = start("task", "direct");
        Duckula.Running dump = start("dump", "full");
        writeUntil("dump", "full", "read");
        dump.sigkill();
        writeUntil("task", "direct", "insert");
        direct.sigkill();
        feed.sigkill();

        Duckula.Running consumer = start("consumer", "index");
        start("task", "feed");
        start("task", "direct");
        dump = start("dump", "full");
        writeUntil("consumer", "index", "insert");
        consumer.sigkill();
        Duckula.Running resumed = dump;
        await().atMost(TaskRig.PATIENCE).pollInterval(Duration.ofMillis(200)).until(() -> {
            rig.write(random, 5);
            return !resumed.isAlive();
        });
        resumed.awaitExit().assertSuccess();

        // The consumer comes last, with changes that the index has long overtaken.
        String end = rig.position();
        rig.awaitStatus("task", "feed", status -> end.equals(status.position()));
        rig.awaitEqual();
        start("consumer", "index");
        awaitConsumed();
        assertThat(rig.documents()).isEqualTo(rig.rows()).hasSizeGreaterThan(100);
    }

    @Test
    @Tag("long")
    void twoConsumersOfKeysAloneKeepTheIndexEqualAlthoughOneIsKilled() throws IOException {
        rig.apply(throughKafka("pb3ide"));
        start("task", "feed");
        rig.write(random, 200);
        Duckula.Running first = start("consumer", "index");
        start("consumer", "index");
        rig.awaitStatus(
                "consumer",
                "index",
                status -> status.processes().stream()
                                .filter(each -> each.position() != null)
                                .count()
                        == 2);
        rig.awaitEqual();

        rig.write(random, 200);
        first.sigkill();
        rig.write(random, 100);

        rig.awaitEqual();
        assertThat(rig.duckula.run("check", "consumer", "index").assertSuccess().stdout())
                .contains("3 partitions");
    }

    @Test
    void aRefusedRowStopsTheJobOrIsParkedAndReplayed() throws IOException {
        String start = rig.position();
        rig.apply(DIRECT.formatted(start, "stop"));
        rig.sql("INSERT INTO user_info VALUES (1, 1, '30'), (2, 2, 'thirty'), (3, 3, '31'), (4, 4, 'old')");
        rig.duckula.run("run", "task", "direct").assertFailure(1, rig.name + ".user_info", "id=2", "age");

        rig.apply(DIRECT.formatted(start, "deadLetter"));
        start("task", "direct");
        rig.awaitStatus("task", "direct", status -> count(status, "deadLetters") == 2);
        assertThat(letters().assertSuccess().lines())
                .hasSize(2)
                .first()
                .asString()
                .contains(rig.name + ".user_info (id=2) at ", "age");

        // The log does not have this cure, so only a replay that reads the source can deliver it.
        rig.sql("SET sql_log_bin = 0", "UPDATE user_info SET age = '30', revision = 20 WHERE id = 2");
        letters("--replay").assertFailure(1, "1 of 2 dead letters");
        assertThat(rig.documents()).containsExactly("1 1 - 1", "2 2 - 20", "3 3 - 3");

        letters("--replay", "--discard").assertFailure(2);
        assertThat(letters("--discard").assertSuccess().lines())
                .singleElement()
                .asString()
                .contains("discarded", "id=4");
        assertThat(letters().assertSuccess().stdout()).contains("has no dead letters");
    }

    private String throughKafka(String format) {
        return THROUGH_KAFKA.formatted(SharedServers.kafka().address(), format, rig.position());
    }

    private Duckula.Running start(String kind, String id) {
        return rig.duckula.start("run", kind, id);
    }

    private void writeUntil(String kind, String id, String counter) {
        rig.awaitStatus(kind, id, status -> {
            rig.write(random, 10);
            return count(status, counter) > 0;
        });
    }

    private void awaitConsumed() {
        rig.awaitStatus(
                "consumer",
                "index",
                status -> status.state() == JobState.RUNNING
                        && String.valueOf(status.position()).split(",").length == 3
                        && count(status, "superseded") > 0
                        && count(status, "lagRecords") == 0
                        && Objects.equals(status.lagMs(), 0L));
    }

    private static long count(JobStatus status, String name) {
        return status.counts().getOrDefault(name, 0L);
    }

    private Duckula.Result letters(String... options) {
        return rig.duckula.run(Stream.concat(Stream.of("dead-letters", "task", "direct"), Stream.of(options))
                .toArray(String[]::new));
    }
}
