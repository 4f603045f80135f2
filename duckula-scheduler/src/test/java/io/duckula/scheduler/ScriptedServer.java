package io.duckula.scheduler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.duckula.common.job.JobControl;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.scheduler.launch.Launch;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Launcher.Survey;
import io.duckula.scheduler.launch.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.zookeeper.CreateMode;

/** A server whose processes are only their nodes in ZooKeeper, so that a test decides at once what becomes of them. */
final class ScriptedServer implements Launcher {
    final List<Launch> launches = new CopyOnWriteArrayList<>();
    final Map<Workload, String> obstacles = new ConcurrentHashMap<>();
    volatile boolean crashes;
    volatile boolean hangs;

    private final ZooKeeperSession session;
    private final boolean supervises;
    private final Map<Workload, String> lockNodes = new ConcurrentHashMap<>();

    ScriptedServer(ZooKeeperSession session, boolean supervises) {
        this.session = session;
        this.supervises = supervises;
    }

    /** A process at a job's lock; {@code launch} is null for one that is run by hand. */
    static String arrive(ZooKeeperSession session, SpecKey job, String launch) {
        String member = "{\"format\":1,\"host\":\"h\",\"pid\":%s,\"command\":\"run\"%s}"
                .formatted(System.nanoTime(), launch == null ? "" : ",\"launch\":\"" + launch + "\"");
        return session.call(
                "lock",
                () -> session.client()
                        .create()
                        .creatingParentsIfNeeded()
                        .withMode(CreateMode.EPHEMERAL_SEQUENTIAL)
                        .forPath(
                                session.layout().lock(job.kind().label(), job.id()) + "/lock-",
                                member.getBytes(UTF_8)));
    }

    boolean runs(SpecKey job) {
        return lockNodes.containsKey(Workload.run(job));
    }

    /** The process loses its lock, and stays. */
    void freeze(SpecKey job) {
        release(lockNodes.get(Workload.run(job)));
    }

    /** The process reports this state, and exits. */
    void end(SpecKey job, String state) {
        report(job, state);
        kill(Workload.run(job));
    }

    /** The process fails, and its release stays. */
    void fail(SpecKey job) {
        report(job, "failed");
        freeze(job);
    }

    private void report(SpecKey job, String state) {
        String report = "{\"format\":1,\"state\":\"%s\",\"lockNode\":\"%s\",\"counts\":{}}"
                .formatted(state, lockNodes.get(Workload.run(job)));
        session.call(
                "report",
                () -> session.client()
                        .create()
                        .orSetData()
                        .forPath(
                                session.layout().job(job.kind().label(), job.id()) + "/status",
                                report.getBytes(UTF_8)));
    }

    @Override
    public List<String> initialise() {
        return List.of();
    }

    @Override
    public Survey survey() {
        if (hangs) {
            await().forever().pollInSameThread().until(() -> !hangs);
        }
        return new Survey(Set.copyOf(lockNodes.keySet()), obstacles, null, "scripted");
    }

    @Override
    public void start(Launch launch) {
        if (!crashes) {
            boolean locks = launch.schedule() == null && launch.workload().action() == Workload.Action.RUN;
            lockNodes.computeIfAbsent(
                    launch.workload(),
                    workload -> locks
                            ? arrive(
                                    session,
                                    workload.job(),
                                    launch.environment().get(JobControl.LAUNCH_VARIABLE))
                            : "/none");
        }
        launches.add(launch);
    }

    @Override
    public void stop(Workload workload) {
        kill(workload);
    }

    @Override
    public void kill(Workload workload) {
        Optional.ofNullable(lockNodes.remove(workload)).ifPresent(this::release);
    }

    private void release(String node) {
        session.call("unlock", () -> session.client().delete().quietly().forPath(node));
    }

    @Override
    public String log(Workload workload, int lines) {
        return workload.action() == Workload.Action.RUN ? "no Java here\n" : "a line that is not the result\n";
    }

    @Override
    public boolean supervises() {
        return supervises;
    }

    @Override
    public void close() {}
}
