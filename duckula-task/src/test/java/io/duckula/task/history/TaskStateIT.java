package io.duckula.task.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.job.JobStore;
import io.duckula.common.job.LockedJob;
import io.duckula.common.job.StoredJob;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.schema.DatabaseState;
import io.duckula.task.schema.MysqlCatalog;
import io.duckula.task.schema.TableSchema;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The stored histories, on a real ZooKeeper with its limit of a megabyte. */
class TaskStateIT {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final Random random = new Random(4);
    private final MysqlCatalog catalog = MysqlCatalog.empty(false);
    private ZooKeeperSession session;
    private LockedJob job;
    private JobStore store;

    @BeforeEach
    void lockAJob() {
        session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), SharedServers.uniqueName("state")));
        job = new StoredJob(session, "task", "t").lock("a test");
        store = job.context().store();
        catalog.putDatabase("d", new DatabaseState("utf8mb4", true));
    }

    @AfterEach
    void unlock() {
        if (session != null) {
            job.close();
            session.close();
        }
    }

    private TaskState stateAfter(Duration elapsed) {
        return new TaskState(store, Clock.fixed(START.plus(elapsed), ZoneOffset.UTC));
    }

    private static StoredPosition place(long offset) {
        return new StoredPosition("server", "binlog.000001", offset, 1, false, "", null, false, offset);
    }

    private TableSchema randomTable(int columns) {
        return new TableSchema(
                Stream.generate(() -> new ColumnSchema(
                                Long.toHexString(random.nextLong()),
                                "int",
                                0,
                                0,
                                false,
                                false,
                                "",
                                List.of(),
                                true,
                                false))
                        .limit(columns)
                        .toList(),
                List.of(),
                "utf8mb4");
    }

    private int storedBytes() {
        return store.names().stream().mapToInt(name -> store.read(name).length).sum();
    }

    @Test
    void fiveThousandDifferentTablesFit() {
        IntStream.range(0, 5000).forEach(table -> catalog.put(new TableName("d", "t" + table), randomTable(25)));

        stateAfter(Duration.ZERO).moveTo(place(4), "", catalog, "first start");

        assertThat(storedBytes()).isGreaterThan(1 << 20);
        assertThat(stateAfter(Duration.ZERO).catalog().snapshot().equals(catalog.snapshot()))
                .isTrue();
    }

    @Test
    void equalShardsAreStoredOnce() {
        TableSchema shard = randomTable(25);
        IntStream.range(0, 5000).forEach(table -> catalog.put(new TableName("d", "t" + table), shard));

        stateAfter(Duration.ZERO).moveTo(place(4), "", catalog, "first start");

        assertThat(storedBytes()).isLessThan(50_000);
    }

    @Test
    void bothHistoriesCoverAWeekAndNoMore() {
        TableName table = new TableName("d", "t");
        stateAfter(Duration.ZERO).moveTo(place(4), "", catalog, "first start");
        List<TableSchema> definitions = new ArrayList<>();
        int steps = 100;
        for (int step = 0; step < steps; step++) {
            Duration elapsed = Duration.ofHours(6L * step);
            definitions.add(randomTable(2));
            catalog.put(table, definitions.get(step));
            SchemaVersion version = new SchemaVersion(
                    place(100 + step * 10), START.plus(elapsed).toEpochMilli(), catalog.takeDelta());
            stateAfter(elapsed).advance(place(105 + step * 10), "", Stream.of(version));
        }

        TaskState state = stateAfter(Duration.ZERO);
        List<PositionHistory.Entry> positions = PositionHistory.read(store).entries();
        assertThat(positions).hasSize(7 * 4 + 1);
        for (PositionHistory.Entry entry : positions) {
            assertThat(state.catalogAt(entry.position()).find(table))
                    .isEqualTo(definitions.get((int) (entry.position().offset() - 105) / 10));
        }
        assertThat(state.catalogAt(place(105))).as("a pruned place").isNull();
        assertThat(state.catalogAt(place(9999))).as("a place not reached").isNull();
        assertThat(store.names()).hasSize(2 + state.checkpoint().schema().size());
    }
}
