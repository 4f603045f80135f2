package io.duckula.common.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class JobHostIT {
    private static final Duration LONG_SESSION = Duration.ofSeconds(60);
    private static final Duration SHORT_SESSION = Duration.ofSeconds(4);

    private final String root = "/" + SharedServers.uniqueName("host");
    private ZooKeeperSession session;
    private StoredJob job;

    @BeforeEach
    void connect() {
        session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), root));
        job = new StoredJob(session, "task", "users");
    }

    @AfterEach
    void disconnect() {
        if (session != null) {
            session.close();
        }
    }

    @Test
    void aStandbySendsNothingAndTakesOverAfterACleanStop() throws IOException {
        try (HostProcess first = new HostProcess(root, LONG_SESSION)) {
            first.awaitRun(1).insert(1, 2);
            try (HostProcess second = new HostProcess(root, LONG_SESSION)) {
                JobStatus status = awaitStatus(now -> now.standbys().size() == 1 && "p2".equals(now.position()));
                assertThat(status.state()).isEqualTo(JobState.RUNNING);
                assertThat(status.pid()).isEqualTo(ProcessHandle.current().pid());
                assertThat(status.counts()).containsEntry("insert", 2L);
                assertThat(second.sources).isEmpty();

                first.awaitRun(1).insert(3);
                first.host.stop();

                assertThat(ScriptedSource.storedMark(second.awaitRun(1).context.store()))
                        .isEqualTo(3);
                assertThat(awaitStatus(now -> now.state() == JobState.RUNNING).position())
                        .isEqualTo("p3");
            }
        }
        assertThat(job.status())
                .extracting(JobStatus::state, JobStatus::position, JobStatus::pid, JobStatus::error)
                .containsExactly(JobState.STOPPED, "p3", null, null);
    }

    @Test
    void aStandbyThatIsStoppedLeavesTheHolderAlone() throws IOException {
        try (HostProcess first = new HostProcess(root, LONG_SESSION)) {
            first.awaitRun(1);
            try (HostProcess second = new HostProcess(root, LONG_SESSION)) {
                awaitStatus(now -> now.standbys().size() == 1);
                second.host.stop();
                second.ended.join();
            }
            awaitStatus(now -> now.standbys().isEmpty() && now.state() == JobState.RUNNING);
        }
    }

    @Test
    void holdsBackWhileSuspendedAndResumesTheSameRun() throws IOException {
        try (HostProcess node = new HostProcess(root, LONG_SESSION)) {
            ScriptedSource source = node.awaitRun(1);
            CountDownLatch suspended = new CountDownLatch(1);
            node.session.client().getConnectionStateListenable().addListener((client, state) -> suspended.countDown());
            node.link.cut();
            await().until(() -> suspended.getCount() == 0);
            // Listeners are told in no particular order, so let the lock's have its turn.
            await().pollDelay(Duration.ofMillis(300))
                    .until(() -> !node.session.client().getZookeeperClient().isConnected());

            source.insert(1);
            CompletableFuture<Void> warning =
                    CompletableFuture.runAsync(() -> source.context.warn("k", "Text.", "Cure."));
            await().during(Duration.ofSeconds(1))
                    .until(() -> node.receiver().ids.isEmpty() && !warning.isDone());
            node.link.mend();

            awaitStatus(now -> "p1".equals(now.position()) && now.warnings().size() == 1);
            assertThat(node.sources).hasSize(1);
            assertThat(node.receiver().ids).containsExactly(1);
        }
    }

    @Test
    void anExpiredHolderIsFencedAndStandsByAgain() throws IOException {
        try (HostProcess first = new HostProcess(root, SHORT_SESSION)) {
            ScriptedSource deposed = first.awaitRun(1);
            deposed.insert(1);
            awaitStatus(now -> "p1".equals(now.position()));
            first.link.cut();

            assertThat(awaitStatus(now -> now.state() == JobState.STOPPED).error())
                    .contains("killed");
            try (HostProcess second = new HostProcess(root, LONG_SESSION)) {
                second.awaitRun(1).insert(2);
                await().until(() -> first.receiver().closed);
                first.link.mend();
                awaitStatus(now -> now.standbys().size() == 1 && "p2".equals(now.position()));

                assertThatThrownBy(() -> deposed.checkpoint(99)).hasMessageContaining("no longer holds the lock");
                assertThat(ScriptedSource.storedMark(job.readOnlyStore())).isEqualTo(2);
            }
            first.awaitRun(2).insert(3);
            awaitStatus(now -> "p3".equals(now.position()));
        }
    }

    @Test
    void restartsWhenItsSpecsChangeAndStopsWhenTheyAreDeleted() throws IOException {
        try (HostProcess node = new HostProcess(root, LONG_SESSION)) {
            ScriptedSource before = node.awaitRun(1);
            before.context.warn("truncate:shop.orders", "It was truncated.", "Dump it.");
            before.insert(1);

            node.specs = "second";
            ScriptedSource after = node.awaitRun(2);

            assertThat(before.calls).endsWith("close");
            assertThat(node.receivers.get(0).closed).isTrue();
            assertThat(ScriptedSource.storedMark(after.context.store())).isEqualTo(1);
            assertThat(job.warnings()).extracting(Warning::key).containsExactly("truncate:shop.orders");
            node.specs = null;
            node.ended.join();
            assertThat(job.status().state()).isEqualTo(JobState.STOPPED);
        }
    }

    @Test
    void showsTheOutagesOfSourceAndTargetApart() throws IOException {
        try (HostProcess node = new HostProcess(root, LONG_SESSION)) {
            ScriptedSource source = node.awaitRun(1);
            node.receiver().failure = new RetriableException("Kafka is down.", "Start it.");
            source.context.retrying(new RetriableException("MySQL is down.", "Start it."));
            source.insert(1);
            awaitStatus(now -> "MySQL is down. Start it. Kafka is down. Start it.".equals(now.error()));

            source.context.recovered();
            assertThat(awaitStatus(now -> "Kafka is down. Start it.".equals(now.error()))
                            .state())
                    .isEqualTo(JobState.RETRYING);
            node.receiver().failure = null;
            assertThat(awaitStatus(now -> now.state() == JobState.RUNNING).error())
                    .isNull();
        }
    }

    @Test
    void aFailureAndAFinishStayInTheStatus() throws IOException {
        FatalException purged = new FatalException("The log is purged.", "Dump again.");
        try (HostProcess node = new HostProcess(root, LONG_SESSION)) {
            node.awaitRun(1).insert(1);
            node.awaitRun(1).fail(purged);

            assertThatThrownBy(node.ended::join).hasCause(purged);
            assertThat(job.status())
                    .extracting(JobStatus::state, JobStatus::position, JobStatus::error)
                    .containsExactly(JobState.FAILED, "p1", purged.getMessage());
        }
        try (HostProcess node = new HostProcess(root, LONG_SESSION)) {
            node.awaitRun(1).end();
            node.ended.join();

            assertThat(job.status())
                    .extracting(JobStatus::state, JobStatus::position, JobStatus::error)
                    .containsExactly(JobState.FINISHED, "p1", null);
        }
    }

    private JobStatus awaitStatus(Predicate<JobStatus> condition) {
        return await().atMost(Duration.ofSeconds(30)).until(job::status, condition);
    }
}
