package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.common.Backoff;
import io.duckula.sandbox.SearchServer;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code verify}, {@code reindex} and {@code resync} on a three-shard join index, judged by plain HTTP and JDBC. */
class RepairIT {
    private static final String DIRECT = """
            {kind: task, id: t, instance: i, middleware: es, rules: "TABLES{'index':'NAME'}"}
            ---
            {kind: dump, id: d, task: t}
            """;

    @TempDir
    Path folder;

    private SearchServer search;
    private JoinIndexRig rig;

    @BeforeEach
    void fill() {
        search = SharedServers.search();
        rig = new JoinIndexRig(folder);
        rig.sql(
                "INSERT INTO user_info VALUES (1, 1, '21'), (2, 2, '22'), (3, 3, '23'), (4, 4, '24')",
                "INSERT INTO user_addr VALUES (1, 1, 1), (2, 2, 2), (3, 3, 3), (4, 4, NULL)");
    }

    @AfterEach
    void stop() {
        if (rig != null) {
            rig.close();
        }
    }

    @Test
    void verifyFindsWhatWasDoneByHandAndRepairHealsIt() throws IOException {
        rig.apply(DIRECT + """
                ---
                {kind: dump, id: some, task: t, rules: "NAME`user_info`{'index':'NAME','wheresql':'where id > 3'}"}
                """);
        rig.duckula.run("run", "dump", "d").assertSuccess();
        // The source is idle, so each of these leaves a version above that of any read.
        put("1", "{\"tams_relations\":\"user_info\"}");
        search.request("DELETE", "/" + rig.name + "/_doc/1", "");
        put("2", "{\"tams_relations\":\"user_info\",\"id\":2,\"revision\":99,\"age\":22}");
        put("77", "{\"tams_relations\":\"user_info\",\"id\":77}");
        search.request("DELETE", "/" + rig.name + "/_doc/user_addr:3?routing=3", "");
        put("user_addr:3?routing=1", "{\"tams_relations\":{\"name\":\"user_addr:user_id\",\"parent\":\"1\"},\"id\":3}");
        List<String> damaged = rig.documents();

        Duckula.Result found = rig.duckula.run("verify", "d");

        assertThat(found.exitCode()).as(found.stderr()).isEqualTo(3);
        assertThat(found.lines())
                .contains(
                        "missing " + rig.name + ".user_info (id=1)",
                        "changed " + rig.name + ".user_info (id=2): revision",
                        "orphan " + rig.name + "-000001/77",
                        "orphan " + rig.name + "-000001/user_addr:3 under 1: its row belongs elsewhere");
        assertThat(rig.documents()).isEqualTo(damaged);

        assertThat(rig.duckula.run("verify", "d", "--repair").assertSuccess().stdout())
                .contains("2 orphan", "All are repaired.");
        assertThat(rig.documents()).isEqualTo(rig.rows());
        assertThat(rig.duckula.run("verify", "some").assertSuccess().stdout())
                .contains("Compared 1 rows and 4 entries: no differences.");
    }

    @Test
    @Tag("long")
    void changesOnTheirWayThroughKafkaAreNoDifferences() throws IOException {
        rig.apply("""
                {kind: middleware, id: k, type: kafka, url: '%s'}
                ---
                {kind: task, id: t, instance: i, middleware: k, rules: "TABLES{'topic':'NAME'}"}
                ---
                {kind: consumer, id: c, source: k, topic: NAME, instance: i, middleware: es, rules: "TABLES{'index':'NAME'}"}
                ---
                {kind: dump, id: d, task: t, middleware: es, rules: "TABLES{'index':'NAME'}"}
                ---
                {kind: dump, id: log, task: t}
                """.formatted(SharedServers.kafka().address()));
        rig.duckula.run("verify", "log").assertFailure(2, "kafka cannot be read back");
        assertThat(rig.duckula.run("resync", "t").assertSuccess().stdout())
                .contains("Dumped 8 rows.", "Orphans cannot be removed");
        rig.duckula.start("run", "task", "t");
        rig.duckula.start("run", "consumer", "c");
        rig.awaitEqual();
        rig.awaitStatus("task", "t", status -> status.state().isLive());

        try (Repeating unused = writes()) {
            assertThat(rig.duckula.run("verify", "d").assertSuccess().stdout()).contains("no differences");
        }
        rig.awaitEqual();

        search.request("PUT", "/" + rig.name + "/_block/write", "");
        rig.sql("INSERT INTO user_info VALUES (1000, 1, '1')");
        Duckula.Result stalled = rig.duckula.run("verify", "d", "--wait", "2").assertFailure(1, "undecided");
        assertThat(stalled.stdout()).contains("0 missing, 0 changed, 0 orphan, 1 undecided", "did not catch up");
    }

    @Test
    @Tag("long")
    void reindexChangesAFieldUnderWritesAfterAKilledAttempt() throws IOException {
        rig.sql("INSERT INTO user_info VALUES (900, 1, '1')");
        rig.apply(DIRECT);
        rig.duckula.start("run", "task", "t").awaitStderr("Reading MySQL");
        rig.duckula.run("run", "dump", "d").assertSuccess();
        rig.awaitEqual();
        Path specs = folder.resolve("specs.yaml");
        Files.writeString(specs, Files.readString(specs).replace("type: integer", "type: text"));
        rig.duckula.run("apply", "-f", specs.toString()).assertSuccess();

        try (Repeating unused = writes();
                Repeating unusedSearches = new Repeating(this::searchSucceeds)) {
            rig.duckula
                    .start("reindex", rig.name)
                    .awaitStderr(" and " + rig.name + "-000002")
                    .sigkill();
            Duckula.Result done = await().atMost(TaskRig.PATIENCE)
                    .until(
                            () -> rig.duckula.run("reindex", rig.name),
                            result -> !result.stderr().contains("Only one reindex"));
            assertThat(done.assertSuccess().stdout()).contains("kept as " + rig.name + "-000001");
        }

        rig.write(new Random(2), 20);
        rig.awaitEqual();
        assertThat(get("/" + rig.name + "/_mapping")
                        .at("/" + rig.name + "-000002/mappings/properties/age/type")
                        .asText())
                .isEqualTo("text");
        assertThat(get("/" + rig.name + "-0*/_settings").fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder(rig.name + "-000001", rig.name + "-000002");
    }

    @Test
    @Tag("long")
    void resyncRecoversATaskThatStopsAtAPurgedBinlogAndAtATruncate() throws IOException {
        rig.apply(DIRECT.replaceFirst("kind: task, ", "kind: task, onDrift: stop, "));
        Duckula.Running task = rig.duckula.start("run", "task", "t").awaitStderr("Reading MySQL");
        rig.write(new Random(3), 30);
        rig.sql("REPLACE INTO user_info VALUES (500, 1, '1')");
        await().atMost(TaskRig.PATIENCE).until(() -> rig.documents().contains("500 500 - 1"));
        task.sigterm();
        rig.write(new Random(4), 60);
        rig.sql("DELETE FROM user_info WHERE id = 500");
        Tails.purge(SharedServers.mysql());
        rig.duckula.run("run", "task", "t").assertFailure(1, "purged", "duckula resync");
        rig.duckula.run("resync", "t", "--tables", "user_info").assertFailure(2, "without --tables");

        assertThat(rig.duckula.run("resync", "t").assertSuccess().stdout()).contains("carries on from");
        assertThat(rig.documents()).isEqualTo(rig.rows());

        task = rig.duckula.start("run", "task", "t").awaitStderr("Reading MySQL");
        rig.write(new Random(5), 20);
        rig.sql("TRUNCATE user_addr");
        task.awaitExit().assertFailure(1, "[drift]", "user_addr was truncated");
        assertThat(rig.documents()).anyMatch(document -> document.startsWith("user_addr"));
        assertThat(rig.duckula
                        .run("resync", "t", "--tables", rig.name + ".user_addr")
                        .assertSuccess()
                        .stdout())
                .contains("keeps its position");
        assertThat(rig.documents()).isNotEmpty().noneMatch(document -> document.startsWith("user_addr"));
        rig.awaitStatus(
                "task",
                "t",
                status -> status.requests().isEmpty() && status.warnings().isEmpty());
    }

    private void put(String id, String document) {
        search.request("PUT", "/" + rig.name + "/_doc/" + id, document);
    }

    private JsonNode get(String path) {
        return FoldedTables.parse(search.request("GET", path, ""));
    }

    /** The row 900 is never touched, so a search that misses it has met an unfinished index. */
    private void searchSucceeds() {
        JsonNode answer = get("/" + rig.name + "/_search?q=id:900");
        assertThat(answer.at("/_shards/failed").asInt(-1)).isZero();
        assertThat(answer.at("/hits/hits")).hasSize(1);
    }

    private Repeating writes() {
        Random random = new Random(1);
        return new Repeating(() -> rig.write(random, 3));
    }

    /** Repeats a step at a gentle pace until closed, and then throws its failure, if it had one. */
    private static final class Repeating implements AutoCloseable {
        private final Backoff pace = new Backoff(Duration.ofMillis(100), Duration.ofMillis(100));
        private final CompletableFuture<Void> running;

        Repeating(Runnable step) {
            running = CompletableFuture.runAsync(
                    () -> {
                        do {
                            step.run();
                        } while (pace.pause());
                    },
                    work -> new Thread(work, "repeating").start());
        }

        @Override
        public void close() {
            pace.stop();
            running.join();
        }
    }
}
