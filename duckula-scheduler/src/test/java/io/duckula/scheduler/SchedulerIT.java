package io.duckula.scheduler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.common.Installation;
import io.duckula.common.fleet.Assignment;
import io.duckula.common.fleet.Assignments;
import io.duckula.common.job.StoredJob;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.engine.Engine;
import io.duckula.engine.SpecText;
import io.duckula.kafka.KafkaPlugin;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.scheduler.launch.Workload;
import io.duckula.serializer.protobuf3.Protobuf3Plugin;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The scheduler's decisions, on a real ZooKeeper. The end-to-end tests run real processes. */
class SchedulerIT {
    private static final SpecKey TASK = new SpecKey(Kind.TASK, "t");
    private static final SpecKey OTHER = new SpecKey(Kind.TASK, "u");
    private static final SpecKey DUMP = new SpecKey(Kind.DUMP, "d");
    private static final String BASE = """
            {kind: server, id: a, type: local}
            ---
            {kind: server, id: b, type: local}
            ---
            {kind: server, id: k, type: helm, image: 'duckula:test'}
            ---
            {kind: instance, id: i, host: db, user: me}
            ---
            {kind: middleware, id: bus, type: kafka, url: "127.0.0.1:9092"}
            """;

    @TempDir
    Path folder;

    private final Map<String, ScriptedServer> servers = new HashMap<>();
    private ZooKeeperSession session;
    private SpecStore specs;
    private Installation installation;
    private Fleet fleet;
    private Scheduler scheduler;

    @BeforeEach
    void open() {
        session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), SharedServers.uniqueName("/fleet"))
                        .withKey(new Secrets(Map.of(), folder)));
        specs = new SpecStore(session, new Secrets(Map.of(), folder));
        installation = new Installation(folder, folder);
        fleet = new Fleet(specs, installation);
        List.of("a", "b", "k", "local").forEach(id -> servers.put(id, new ScriptedServer(session, id.equals("k"))));
        apply(BASE);
        task("t", "");
        task("u", "");
    }

    @AfterEach
    void close() {
        servers.values().forEach(server -> server.hangs = false);
        Optional.ofNullable(scheduler).ifPresent(Scheduler::close);
        session.close();
    }

    @Test
    void spreadsJobsReplacesAFrozenOneElsewhereAndDrains() {
        fleet.start(TASK);
        assertThat(fleet.plan(TASK).problem()).contains("No console");
        assertThatThrownBy(() -> engine().delete(TASK)).hasMessageContaining("it is started");
        fleet.start(OTHER);
        lead();
        until(() -> a().runs(TASK) && b().runs(OTHER));
        until(() -> new Assignments(session).get("task.t").current().arrived());
        assertThat(a().launches.get(0).secrets()).containsOnlyKeys("DUCKULA_SECRET_KEY");

        a().freeze(TASK);
        until(() -> b().runs(TASK) && !a().runs(TASK));

        fleet.drain("a", true);
        fleet.drain("b", true);
        until(() -> String.valueOf(fleet.plan(TASK).problem()).contains("stays on the server b"));
        assertThatThrownBy(() -> engine().delete(new SpecKey(Kind.SERVER, "b"))).hasMessageContaining("has jobs on it");
        fleet.drain("a", false);
        until(() -> a().runs(TASK) && a().runs(OTHER) && !b().runs(TASK) && !b().runs(OTHER));
        assertThat(fleet.servers().get(0).jobs()).containsExactly(TASK, OTHER);

        fleet.stop(TASK);
        until(() -> !a().runs(TASK));
        assertThat(fleet.plans())
                .hasSize(2)
                .hasEntrySatisfying(TASK, plan -> assertThat(plan.started()).isFalse());
    }

    @Test
    void aHungServerDelaysNoOtherAndACrashLoopShowsItsLog() {
        a().hangs = true;
        b().crashes = true;
        lead();
        fleet.start(TASK);
        until(() -> String.valueOf(fleet.plan(TASK).problem()).matches("(?s).*2 times in a row.*no Java here"));
        assertThat(new Assignments(session).get("task.t").crashes()).isGreaterThan(1);

        b().crashes = false;
        fleet.start(TASK);
        until(() -> b().runs(TASK) && fleet.plan(TASK).problem() == null);
        assertThat(a().launches).isEmpty();
    }

    @Test
    void aNewLeaderRestartsNoJobThatFailedFinishedOrIsRunning() {
        apply("{kind: dump, id: d, task: t, runOn: a}");
        task("t", ", runOn: a");
        ScriptedServer.arrive(session, OTHER, null);
        List.of(TASK, OTHER, DUMP).forEach(fleet::start);
        lead();
        until(() -> a().runs(TASK) && a().runs(DUMP));
        a().kill(Workload.run(DUMP));
        until(() -> a().launches.size() == 3);
        scheduler.close();
        a().end(TASK, "failed");
        a().end(DUMP, "finished");
        assertThat(fleet.plan(DUMP).started()).isFalse();

        lead();
        until(() -> fleet.plan(TASK).server() == null && fleet.plan(DUMP).server() == null);
        assertThat(fleet.plan(TASK).waiting(new StoredJob(session, "task", "t").status()))
                .contains("stays stopped");
        fleet.start(TASK);
        until(() -> a().launches.size() > 3);

        assertThat(a().launches)
                .extracting(launch -> launch.workload().job())
                .containsExactlyInAnyOrder(TASK, DUMP, DUMP, TASK);
        assertThat(b().launches).isEmpty();
    }

    @Test
    void aReleaseIsUpgradedOnlyOnChangesAndSchedulesBecomeCronJobs() {
        ScriptedServer cluster = servers.get("k");
        task("t", ", runOn: k");
        fleet.start(TASK);
        lead();
        until(() -> cluster.launches.size() == 1
                && new Assignments(session).get("task.t").current().arrived());
        scheduler.close();
        cluster.freeze(TASK);
        lead();
        apply("{kind: dump, id: d, task: t, runOn: k, schedule: '@daily'}");
        until(() -> cluster.launches.size() == 2);
        task("t", ", runOn: k, resources: {memory: 1Gi}");
        until(() -> cluster.launches.size() == 3);
        fleet.start(DUMP);
        until(() -> cluster.launches.size() == 4);
        cluster.end(DUMP, "finished");
        until(() -> cluster.launches.size() == 5);
        engine().delete(DUMP);
        until(() -> !cluster.runs(DUMP) && !new Assignments(session).all().containsKey("dump.d"));

        assertThat(cluster.launches)
                .extracting(launch ->
                        launch.workload().name() + " " + launch.resources().memoryMib() + " " + launch.schedule())
                .containsExactly(
                        "task.t 512 null",
                        "dump.d 512 0 0 * * *",
                        "task.t 1024 null",
                        "dump.d 512 null",
                        "dump.d 512 0 0 * * *");
    }

    @Test
    void catchesUpOnceWithSchedulesThatFellDueWhileNoConsoleRan() {
        assertThatThrownBy(() -> apply("{kind: dump, id: d, task: t, schedule: '61 * * * *'}"))
                .hasMessageContaining("malformed");
        apply("{kind: dump, id: d, task: t, runOn: a, schedule: '0 0 29 2 *', verifySchedule: '0 0 29 2 *'}");
        Assignment overdue = new Assignment(
                null, List.of(), null, null, 0, 0, false, null, new Assignment.Due("0 0 29 2 *", 1), null);
        List.of("dump.d", "verify.d")
                .forEach(name -> new Assignments(session)
                        .put(name, overdue, session.layout().specs()));

        lead();
        until(() -> a().launches.size() == 2);
        a().end(DUMP, "finished");
        String result = """
                {"format":1,"results":[{"at":"%s","repair":false,"rows":8,"counts":{"missing":2,"changed":0},
                "remaining":2,"sample":[]}]}""".formatted(Instant.now().plusSeconds(3600));
        session.call(
                "store a result",
                () -> session.client()
                        .create()
                        .creatingParentsIfNeeded()
                        .forPath(session.layout().job("dump", "d") + "/verifications", result.getBytes(UTF_8)));
        a().kill(new Workload(DUMP, Workload.Action.VERIFY));
        until(() -> String.valueOf(fleet.plan(DUMP).lastVerify()).endsWith("Compared 8 rows: 2 missing."));

        assertThat(fleet.plan(DUMP).nextRun()).endsWith("-02-29T00:00:00Z");
        assertThat(a().launches)
                .extracting(launch -> launch.workload().name())
                .containsExactlyInAnyOrder("dump.d", "verify.d");
    }

    @Test
    void aScheduledJobThatAClusterCannotRunIsAnErrorAndAFailedOneKeepsItsLog() {
        ScriptedServer cluster = servers.get("k");
        cluster.obstacles.put(Workload.run(DUMP), "No node has room.");
        apply("{kind: dump, id: d, task: t, runOn: k, schedule: '@daily'}");
        task("t", ", runOn: k");
        fleet.start(TASK);
        lead();
        until(() -> cluster.runs(TASK));
        cluster.fail(TASK);
        until(() -> !cluster.runs(TASK));
        assertThat(fleet.plan(TASK).problem()).endsWith("Its log ends:\nno Java here");
        until(() -> fleet.plan(DUMP).problem() != null);
        assertThat(fleet.plan(DUMP).explain(engine().job(DUMP).status()).error())
                .endsWith("No node has room.");
        assertThat(fleet.servers()).extracting(ServerStatus::version).containsOnly("scripted");
    }

    @Test
    void aJobStaysOnItsTypeOfServerWhenTheFirstOfAnotherIsAdded() {
        List.of("a", "b").forEach(id -> engine().delete(new SpecKey(Kind.SERVER, id)));
        fleet.start(TASK);
        lead();
        until(() -> servers.get("k").runs(TASK));
        apply("{kind: server, id: a, type: local}");
        fleet.start(OTHER);
        until(() -> a().runs(OTHER));
        assertThat(fleet.plan(TASK).server()).isEqualTo("k");
        assertThatThrownBy(() -> apply("{kind: server, id: k, type: helm, image: 'duckula:test', namespace: other}"))
                .hasMessageContainingAll("namespace", "drain k");
        fleet.drain("k", true);
        until(() -> a().runs(TASK));
    }

    @Test
    void leavesAloneAJobThatALaterReleaseHasAssigned() throws Exception {
        String node = session.layout().fleet("assignments") + "/task.t";
        byte[] later = "{\"format\":2}".getBytes(UTF_8);
        session.client().create().creatingParentsIfNeeded().forPath(node, later);
        List.of(TASK, OTHER).forEach(fleet::start);
        lead();

        until(() -> a().runs(OTHER) || b().runs(OTHER));

        assertThat(a().runs(TASK) || b().runs(TASK)).isFalse();
        assertThat(session.read(node)).isEqualTo(later);
        assertThat(fleet.plan(TASK).problem()).contains("a later duckula");
    }

    private void lead() {
        scheduler = Scheduler.start(specs, installation, server -> servers.get(server.id()));
    }

    private ScriptedServer a() {
        return servers.get("a");
    }

    private ScriptedServer b() {
        return servers.get("b");
    }

    private void task(String id, String more) {
        apply("{kind: task, id: " + id + ", instance: i, middleware: bus, rules: \"db`" + id + "`{'topic':'x'}\"" + more
                + "}");
    }

    private void apply(String yaml) {
        engine().apply().withoutPreflight().run(List.of(new SpecText("test", yaml)), false);
    }

    private static void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(2)).until(condition);
    }

    private Engine engine() {
        return new Engine(specs, Plugins.of(new KafkaPlugin(), new Protobuf3Plugin()), installation);
    }
}
