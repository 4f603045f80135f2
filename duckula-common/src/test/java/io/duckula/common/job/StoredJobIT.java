package io.duckula.common.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.plugin.InvalidInputException;
import io.duckula.sandbox.testing.SharedServers;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StoredJobIT {
    private ZooKeeperSession session;
    private StoredJob job;

    @BeforeEach
    void connect() {
        session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), SharedServers.uniqueName("stored")));
        job = new StoredJob(session, "task", "users");
    }

    @AfterEach
    void disconnect() {
        if (session != null) {
            session.close();
        }
    }

    @Test
    void aTakenLockIsRefusedWithItsHoldersName() {
        try (LockedJob locked = job.lock("position --set")) {
            assertThatThrownBy(() -> job.lock("schema --refresh"))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContainingAll(
                            "task/users",
                            "position --set",
                            "process " + ProcessHandle.current().pid());
            locked.showPosition("binlog.000002:4");

            assertThat(job.status())
                    .extracting(JobStatus::state, JobStatus::position, JobStatus::error)
                    .containsExactly(JobState.STOPPED, "binlog.000002:4", null);
        }
        job.lock("schema --refresh").close();
    }

    @Test
    void storesReplacesAndDeletesEntries() {
        assertThat(job.readOnlyStore().names()).isEmpty();
        try (LockedJob locked = job.lock("test")) {
            JobStore store = locked.context().store();
            store.write(Map.of("a", new byte[] {1}, "b", new byte[JobStore.MAX_WRITE_BYTES - 1]), List.of("absent"));
            store.write(Map.of("a", new byte[] {2}, "c.1", new byte[0]), List.of("a", "b", "b"));

            assertThat(store.names()).containsExactly("a", "c.1");
            assertThat(store.read("b")).isNull();
            assertThatThrownBy(() -> store.write(Map.of("d", new byte[1 << 20]), List.of()))
                    .isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> store.read("../status")).isInstanceOf(IllegalArgumentException.class);
        }
        assertThat(job.readOnlyStore().read("a")).containsExactly(2);
    }

    @Test
    void zooKeeperItselfRefusesTheWritesOfAHolderThatHasNotNoticedItsLoss() throws Exception {
        List<Consumer<LockedJob>> writes = List.of(
                locked -> locked.context().store().write(Map.of("a", new byte[1]), List.of()),
                locked -> locked.context().warn("k", "Text.", "Cure."),
                locked -> locked.showPosition("p1"));
        String lock = session.layout().lock("task", "users");
        for (Consumer<LockedJob> write : writes) {
            try (LockedJob locked = job.lock("test")) {
                session.client()
                        .delete()
                        .forPath(lock + "/" + session.children(lock).get(0));

                assertThatThrownBy(() -> write.accept(locked)).hasMessageContaining("no longer holds the lock");
            }
        }
        assertThat(job.readOnlyStore().names()).isEmpty();
        assertThat(job.warnings()).isEmpty();
        assertThat(job.status().position()).isNull();
    }

    @Test
    void warningsThatAnOperatorClearedStayClearedUntilRaisedAgain() {
        try (LockedJob locked = job.lock("test")) {
            JobContext context = locked.context();
            Stream.of("a", "b", "c").forEach(key -> context.warn(key, "Text.", "Cure."));

            assertThat(job.clearWarnings("a")).extracting(Warning::key).containsExactly("a");
            context.clearWarning("b");
            assertThat(job.warnings()).extracting(Warning::key).containsExactly("c");
            context.warn("a", "Text.", "Cure.");
            assertThat(job.clearWarnings(null)).extracting(Warning::key).containsExactly("c", "a");
            assertThat(job.warnings()).isEmpty();
        }
    }
}
