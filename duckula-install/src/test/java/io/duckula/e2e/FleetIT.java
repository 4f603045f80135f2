package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.common.Installation;
import io.duckula.common.job.StoredJob;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.sandbox.SshServer;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.scheduler.Fleet;
import io.duckula.scheduler.ServerStatus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real consoles keep a real task running on two SSH servers, under writes and on default settings. */
@Tag("long")
class FleetIT {
    private static final SpecKey TASK = new SpecKey(Kind.TASK, "t");

    @TempDir
    Path folder;

    private final List<Duckula.Running> consoles = new ArrayList<>();
    private JoinIndexRig rig;
    private ZooKeeperSession session;
    private StoredJob job;
    private Fleet fleet;

    @Test
    void aTaskSurvivesSigkillTheDeathOfTheLeaderAndSigstop() throws Exception {
        try (SshServer one = SshServer.start();
                SshServer two = SshServer.start();
                JoinIndexRig opened = new JoinIndexRig(folder);
                ZooKeeperSession connected = ZooKeeperSession.open(
                        ZooKeeperSettings.of(SharedServers.zookeeper().address(), "/" + opened.name))) {
            rig = opened;
            session = connected;
            job = new StoredJob(session, "task", "t");
            fleet = new Fleet(
                    new SpecStore(session, new Secrets(Map.of(), rig.duckula.data())),
                    new Installation(Duckula.HOME, rig.duckula.data()));
            rig.apply("""
                    {kind: server, id: one, %s, javaHome: '%3$s'}
                    ---
                    {kind: server, id: two, %2$s, javaHome: '%3$s'}
                    ---
                    {kind: task, id: t, instance: i, middleware: es, runOn: [one, two], from: '%4$s', rules: "TABLES{'index':'NAME'}"}
                    """.formatted(one.members(), two.members(), System.getProperty("java.home"), rig.position()));
            Duckula.Running leader = rig.duckula.start("console", "--port", "0");
            rig.duckula.run("server", "init", "one").assertSuccess();
            fleet.initialise("two");
            leader.awaitStderr("now schedules");
            Duckula.Running follower =
                    rig.duckula.start("console", "--port", "0").awaitStdout("The console is at");
            consoles.addAll(List.of(leader, follower));
            await().atMost(TaskRig.PATIENCE)
                    .until(() -> fleet.servers().stream()
                            .allMatch(server -> server.health() == ServerStatus.Health.HEALTHY));
            fleet.start(TASK);

            AtomicBoolean writing = new AtomicBoolean(true);
            CompletableFuture<Void> writer =
                    CompletableFuture.runAsync(() -> write(writing), work -> new Thread(work, "writer").start());
            try {
                long second = killAndAwaitReplacement(awaitFlow(0), "with its console up");
                leader.sigkill();
                follower.awaitStderr("now schedules");
                assertThat(awaitFlow(0))
                        .as("the process after the leader's death")
                        .isEqualTo(second);
                freezeAndWake(killAndAwaitReplacement(second, "after the leading console was killed"), writing, writer);
            } finally {
                writing.set(false);
                writer.join();
            }
            assertThat(fleet.log(TASK, 100)).contains("task/t is starting");
        }
    }

    private void write(AtomicBoolean writing) {
        Random random = new Random(6);
        while (writing.get()) {
            rig.write(random, 2);
            // Paces the load, so that the writer leaves the processors to what is tested.
            rig.sql("DO SLEEP(0.1)");
        }
    }

    private long killAndAwaitReplacement(long pid, String circumstances) {
        String server = fleet.plan(TASK).server();
        long killedAt = System.nanoTime();
        assertThat(ProcessHandle.of(pid).orElseThrow().destroyForcibly()).isTrue();
        long replacement = awaitFlow(pid);
        System.out.printf(
                "Rows flowed again %.1f s after SIGKILL, %s.%n", (System.nanoTime() - killedAt) / 1e9, circumstances);
        assertThat(fleet.plan(TASK).server())
                .as(() -> String.join(
                        "\n", consoles.stream().map(Duckula.Running::stderr).toList()))
                .isNotNull()
                .isNotEqualTo(server);
        return replacement;
    }

    /** The replacement is stopped before the waking, so that any later write to the checkpoint is the sleeper's. */
    private void freezeAndWake(long pid, AtomicBoolean writing, CompletableFuture<Void> writer) throws Exception {
        String server = fleet.plan(TASK).server();
        signal("STOP", pid);
        awaitFlow(pid);
        writing.set(false);
        writer.join();
        rig.awaitEqual();
        fleet.stop(TASK);
        fleet.awaitStopped(TASK, TaskRig.PATIENCE);
        byte[] checkpoint = job.readOnlyStore().read("checkpoint");
        rig.sql("REPLACE INTO user_info VALUES (1000, 1, '30')", "DELETE FROM user_info WHERE id = 1000");

        signal("CONT", pid);
        await().atMost(TaskRig.PATIENCE)
                .until(() -> fleet.check(server).get(0).message().contains("has 0 now"));

        assertThat(job.readOnlyStore().read("checkpoint")).isEqualTo(checkpoint);
        assertThat(rig.documents()).isEqualTo(rig.rows());
    }

    /** The pid of a process, other than the given one, once the target has acknowledged a row from it. */
    private long awaitFlow(long formerPid) {
        return await().atMost(TaskRig.PATIENCE)
                .until(
                        job::status,
                        status -> status.pid() != null
                                && status.pid() != formerPid
                                && Stream.of("insert", "update", "delete")
                                        .anyMatch(count -> status.counts().getOrDefault(count, 0L) > 0))
                .pid();
    }

    private static void signal(String name, long pid) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid)
                        .start()
                        .waitFor())
                .isZero();
    }
}
