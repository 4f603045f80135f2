package io.duckula.engine;

import static org.awaitility.Awaitility.await;

import io.duckula.common.Installation;
import io.duckula.common.job.JobStatus;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.request.Request;
import io.duckula.common.secret.Secrets;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.engine.config.EngineContext;
import io.duckula.plugin.Finding;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A new database, and the instance {@code i} and the middleware {@code m} under a new ZooKeeper root. */
final class DumpRig implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);
    static final SpecKey DUMP = new SpecKey(Kind.DUMP, "d");
    static final SpecKey TASK = new SpecKey(Kind.TASK, "t");

    final MemoryTarget target = new MemoryTarget();
    final String database = SharedServers.uniqueName("dump");

    private final MysqlServer mysql;
    private final ZooKeeperSession session;
    private final SpecStore specs;
    private final Installation installation;
    private final Plugins plugins = Plugins.of(target);
    private final List<Running> started = new ArrayList<>();

    /** A job on a thread of its own. */
    record Running(Run run, CompletableFuture<Void> ended) {
        void stop() {
            run.stop();
            ended.join();
        }
    }

    DumpRig(MysqlServer mysql, Path data) {
        this.mysql = mysql;
        session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), database));
        specs = new SpecStore(session, new Secrets(Map.of(), data));
        installation = new Installation(data, data);
        mysql.execute("CREATE DATABASE " + database + " CHARACTER SET utf8mb4");
        apply("{kind: instance, id: i, host: 127.0.0.1, port: " + mysql.port()
                + ", user: root, timeZone: America/New_York}\n---\n{kind: middleware, id: m, type: memory, url: none}");
    }

    /** Runs statements in the database, in a lax session in UTC. */
    void sql(String... statements) {
        mysql.execute(Stream.concat(
                        Stream.of("USE " + database, "SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00'"),
                        Stream.of(statements))
                .toArray(String[]::new));
    }

    /** Creates a table with the ids from 1 on, and the value {@code v} in each row. */
    void numbers(String table, int count) {
        sql(
                "CREATE TABLE " + table + " (id INT PRIMARY KEY, note VARCHAR(20))",
                IntStream.rangeClosed(1, count)
                        .mapToObj(id -> "(" + id + ", 'v')")
                        .collect(Collectors.joining(",", "INSERT INTO " + table + " VALUES ", "")));
    }

    static List<String> reads(String table, int from, int to) {
        return IntStream.rangeClosed(from, to)
                .mapToObj(id -> "READ " + table + " [" + id + ", v]")
                .toList();
    }

    void apply(String yaml) {
        engine().apply().run(List.of(new SpecText("in.yaml", yaml)), false);
    }

    /** Declares the dump {@code d}; {@code rule} lacks only the database. */
    void declareDump(String rule, String... members) {
        declare("dump\nid: d", rule, members);
    }

    /** Declares the task {@code t}. */
    void declareTask(String rule, String... members) {
        declare("task\nid: t", rule, members);
    }

    private void declare(String kindAndId, String rule, String... members) {
        apply("kind: " + kindAndId + "\ninstance: i\nmiddleware: m\nrules: |-\n  " + database + "`" + rule + "\n"
                + String.join("\n", members));
    }

    /** Runs the dump to its end, and returns what it sent. */
    List<String> dump() {
        target.arrivals.clear();
        run(DUMP).run();
        return target.texts();
    }

    Run run(SpecKey key) {
        return engine().run(key);
    }

    Running start(SpecKey key) {
        Run run = run(key);
        Running running = new Running(run, CompletableFuture.runAsync(run::run, work -> new Thread(work).start()));
        started.add(running);
        return running;
    }

    Running startTask() {
        int opened = target.contexts.size();
        Running task = start(TASK);
        await().atMost(PATIENCE).until(() -> target.contexts.size() > opened || task.ended.isDone());
        return task;
    }

    void awaitArrival(String text) {
        await().atMost(PATIENCE).until(() -> target.texts().contains(text));
    }

    JobStatus status(SpecKey key) {
        return engine().job(key).status();
    }

    List<Finding> check(SpecKey key) {
        return engine().check().run(key);
    }

    TaskHistory history() {
        return engine().history(TASK.id());
    }

    SnapshotReader reader() {
        return new EngineContext(specs, plugins, installation)
                .source(specs.get(InstanceSpec.class, "i"))
                .reader();
    }

    @Override
    public void close() {
        started.forEach(running -> running.run.stop());
        started.forEach(
                running -> running.ended.exceptionally(seenByTheTest -> null).join());
        session.close();
    }

    private Engine engine() {
        return new Engine(specs, plugins, installation);
    }

    /** The causes of the task's requests that have ended, newest first. */
    List<String> ended() {
        return engine().job(TASK).requests().ended().stream()
                .map(Request::cause)
                .toList();
    }
}
