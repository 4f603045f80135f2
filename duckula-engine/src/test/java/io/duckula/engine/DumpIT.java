package io.duckula.engine;

import static io.duckula.engine.DumpRig.DUMP;
import static io.duckula.engine.DumpRig.PATIENCE;
import static io.duckula.engine.DumpRig.TASK;
import static io.duckula.engine.DumpRig.reads;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.common.job.JobState;
import io.duckula.common.job.JobStatus;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.receiver.TargetKind;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A dump as a job: its progress, what may happen while it runs, and how it meets a task. */
@Timeout(120)
class DumpIT {
    private DumpRig rig;

    @BeforeEach
    void connect(@TempDir Path data) {
        rig = new DumpRig(SharedServers.mysql(), data);
        rig.numbers("t", 60);
    }

    @AfterEach
    void disconnect() {
        if (rig != null) {
            rig.close();
        }
    }

    /** Starts a dump that takes 15 seconds unless its rate is changed, and returns once it has stored some progress. */
    private DumpRig.Running startSlowDump(String rule) {
        rig.declareDump(rule, "rowsPerSecond: 4");
        DumpRig.Running dump = rig.start(DUMP);
        await().atMost(PATIENCE)
                .until(() -> String.valueOf(rig.status(DUMP).position()).contains(".t: "));
        return dump;
    }

    @Test
    void anUnfinishedDumpResumesAndAFinishedOneStartsAfresh() {
        rig.numbers("a", 1);
        rig.numbers("z", 5);
        startSlowDump("*`{}").stop();
        List<String> sent = new ArrayList<>(rig.target.texts());
        assertThat(rig.status(DUMP).position()).matches(".*\\.t: " + sent.size() + " .*rows.*");

        rig.declareDump("*`{}");
        sent.addAll(rig.dump());

        assertThat(sent).hasSize(66).doesNotHaveDuplicates();
        assertThat(rig.status(DUMP))
                .extracting(JobStatus::state, JobStatus::position)
                .containsExactly(JobState.FINISHED, "66 rows (100%)");
        assertThat(rig.dump()).isEqualTo(sent);
    }

    @Test
    void progressIsVoidOnceTheRulesOrTheKeyHaveChanged() {
        startSlowDump("t`{}").stop();
        rig.declareDump("t`{'other':'x'}");
        assertThat(rig.dump()).isEqualTo(reads("t", 1, 60));

        startSlowDump("t`{}").stop();
        rig.sql("ALTER TABLE t MODIFY id VARCHAR(9) NOT NULL");
        rig.declareDump("t`{}");
        assertThat(rig.dump()).containsExactlyInAnyOrderElementsOf(reads("t", 1, 60));
    }

    @Test
    void followsDdlAndWarnsOfATableThatHasGone() {
        rig.numbers("z", 5);
        rig.declareDump("*`{}", "rowsPerSecond: 12", "readers: 1");
        rig.target.beforeNextBatch(
                () -> rig.sql("ALTER TABLE t MODIFY id VARCHAR(9) NOT NULL, ADD n INT DEFAULT 7", "DROP TABLE z"));

        List<String> sent = rig.dump();

        assertThat(sent).startsWith("READ t [1, v]");
        assertThat(sent.stream().filter(text -> text.endsWith(", v, 7]"))).hasSize(60);
        assertThat(rig.status(DUMP).warnings())
                .singleElement()
                .matches(warning -> warning.message().contains(".z was dropped"));
    }

    @Test
    void aChunkThatIsAcknowledgedTooLateIsReadAgain() {
        rig.target.tombstones = Duration.ofSeconds(1);
        rig.declareDump("t`{}");
        rig.target.beforeNextBatch(() -> {
            rig.sql("DELETE FROM t WHERE id = 2", "UPDATE t SET note = 'moved' WHERE id = 3");
            Instant forgotten = Instant.now().plus(rig.target.tombstones);
            await().until(() -> Instant.now().isAfter(forgotten));
        });

        List<String> sent = rig.dump();

        assertThat(sent.subList(60, sent.size())).containsExactly("DELETE t [2, v]", "UPDATE t [3, moved]");
        List<MemoryTarget.Arrival> arrivals = List.copyOf(rig.target.arrivals);
        assertThat(arrivals.get(60).version()).isGreaterThan(arrivals.get(0).version());
        assertThat(rig.status(DUMP).warnings()).isEmpty();
    }

    @Test
    void aChunkThatIsAcknowledgedInTimeIsNot() {
        rig.declareDump("t`{}");
        rig.target.beforeNextBatch(() -> rig.sql("DELETE FROM t WHERE id = 2"));

        assertThat(rig.dump()).isEqualTo(reads("t", 1, 60));
    }

    @Test
    void aFirstStartWithoutALoadAfterAFinishedDumpIsRefusedUntilItNamesTheDump() {
        rig.declareTask("t`{}", "snapshot: never");
        rig.apply("{kind: dump, id: d, task: t}");
        assertThat(rig.dump()).isEqualTo(reads("t", 1, 60));
        rig.sql("UPDATE t SET note = 'between' WHERE id = 1");

        assertThatThrownBy(() -> rig.run(TASK).run())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("from: dump:d");
        assertThat(rig.check(TASK)).anyMatch(finding -> finding.cure().contains("dump:d"));

        rig.declareTask("t`{}", "from: dump:d");
        rig.startTask();
        rig.awaitArrival("UPDATE t [1, between]");
        assertThat(rig.target.arrivals).hasSize(61);
    }

    @Test
    void aDumpOfOtherTablesIsNoObstacleAndAStoppedTaskCanBeMovedToIt() {
        rig.numbers("other", 1);
        rig.declareTask("other`{}");
        rig.declareDump("t`{}");
        assertThatThrownBy(() -> rig.history().move("dump:d")).hasMessageContaining("duckula run dump d");
        String before = SharedServers.mysql().position();
        rig.dump();
        rig.sql("DELETE FROM other");

        rig.startTask().stop();

        assertThat(rig.history().move("dump:d").text()).hasToString(before);
    }

    @Test
    void aTaskThatFirstStartsBesideAnUnfinishedDumpBeginsWhereTheDumpDid() {
        rig.declareTask("t`{}", "snapshot: never");
        startSlowDump("t`{}").stop();
        rig.sql("UPDATE t SET note = 'between' WHERE id = 1");

        rig.startTask();

        rig.awaitArrival("UPDATE t [1, between]");
    }

    @Test
    void withoutVersionsTheTaskWritesADumpsRowsWhetherItRunsOrNot() {
        rig.target.kind = TargetKind.KEYED;
        rig.declareTask("t`{}", "snapshot: never");
        rig.declareDump("t`{}");
        DumpRig.Running task = rig.startTask();
        assertThat(rig.dump()).isEqualTo(reads("t", 1, 60));
        task.stop();

        rig.target.beforeNextBatch(() -> {
            rig.sql("UPDATE t SET note = 'later' WHERE id = 60");
            rig.start(TASK);
            await().atMost(PATIENCE).until(() -> rig.status(TASK).standbys().size() == 1);
        });
        rig.dump();

        rig.awaitArrival("UPDATE t [60, later]");
        assertThat(rig.target.texts())
                .filteredOn(text -> text.contains("[60, "))
                .last()
                .asString()
                .endsWith("later]");
        assertThat(rig.ended()).containsExactly("dump", "dump");
    }

    @Test
    void aTaskLoadsItsTablesAtItsFirstStartAndNeverAgain() {
        rig.declareTask("t`{}");
        DumpRig.Running task = rig.startTask();
        await().atMost(PATIENCE).until(() -> rig.ended().contains("first-load"));
        task.stop();
        rig.sql("UPDATE t SET note = 'later' WHERE id = 1");
        rig.startTask();

        rig.awaitArrival("UPDATE t [1, later]");
        assertThat(rig.status(TASK).requests()).isEmpty();
        assertThat(rig.target.texts()).hasSize(61).startsWith(reads("t", 1, 60).toArray(String[]::new));
    }

    @Test
    void aSecondNameForTheTargetDoesNotHideItsTask() {
        rig.target.kind = TargetKind.KEYED;
        rig.declareTask("t`{}", "snapshot: never");
        rig.apply("""
                {kind: middleware, id: twin, type: memory, url: none}
                ---
                {kind: middleware, id: far, type: memory, url: far, password: '${env:ONLY_ON_ITS_OWN_MACHINE}'}
                ---
                {kind: task, id: far, instance: i, middleware: far, rules: "%s`t`{}"}
                ---
                {kind: dump, id: d, task: t, middleware: twin}
                """.formatted(rig.database));
        rig.startTask();

        assertThat(rig.dump()).isEqualTo(reads("t", 1, 60));
        assertThat(rig.ended()).containsExactly("dump");
    }

    @Test
    void aRuleThatTurnsVersionsOffAlsoHasTheTaskWrite() {
        rig.declareTask("t`{'versioning':'off'}", "snapshot: never");
        rig.apply("{kind: dump, id: d, task: t}");
        rig.startTask();

        assertThat(rig.dump()).isEqualTo(reads("t", 1, 60));
        assertThat(rig.ended()).containsExactly("dump");
    }

    @Test
    void applyRefusesAnIncompleteOrFaultyDump() {
        assertThatThrownBy(() -> rig.apply("{kind: dump, id: d, instance: i}"))
                .hasMessageContainingAll("middleware", "rules", "missing");
        assertThatThrownBy(() -> rig.apply("{kind: dump, id: d, task: nosuch}")).hasMessageContaining("nosuch");
        assertThatThrownBy(() -> rig.declareDump("t`{'numDump':'-1'}")).hasMessageContaining("numDump");
        assertThatThrownBy(() -> rig.declareDump("t`{}", "readers: 0")).hasMessageContaining("from 1 to 16");
    }
}
