package io.duckula.engine;

import static org.awaitility.Awaitility.await;

import io.duckula.common.Installation;
import io.duckula.common.deadletter.DeadLetter;
import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.job.JobStatus;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.request.Request;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.filter.FilterPlugin;
import io.duckula.kafka.KafkaPlugin;
import io.duckula.plugin.Finding;
import io.duckula.plugin.receiver.TargetKind;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.serializer.json.JsonPlugin;
import io.duckula.serializer.protobuf3.KeysOnlyPlugin;
import io.duckula.serializer.protobuf3.Protobuf3Plugin;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.awaitility.core.ThrowingRunnable;

/** Runs jobs in this process under a ZooKeeper root of their own, into the middleware {@code map}. */
final class JobRig implements AutoCloseable {
    final MapTarget target;
    private final ZooKeeperSession session;
    private final SpecStore specs;
    private final Installation installation;
    private final List<Running> started = new ArrayList<>();

    /** A job on a thread of its own. */
    record Running(Run run, CompletableFuture<Void> end) {
        void stop() {
            run.stop();
            end.join();
        }
    }

    JobRig(Path data, TargetKind kind) {
        session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), SharedServers.uniqueName("jobs")));
        specs = new SpecStore(session, new Secrets(Map.of(), data));
        installation = new Installation(data, data);
        target = new MapTarget(kind, new ConcurrentHashMap<>());
        apply("{kind: middleware, id: map, type: map}");
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(2)).untilAsserted(assertion);
    }

    private static Plugins plugins(MapTarget map) {
        return Plugins.of(
                map,
                new KafkaPlugin(),
                new JsonPlugin(),
                new Protobuf3Plugin(),
                new KeysOnlyPlugin(),
                new FilterPlugin(),
                new SuffixPlugin());
    }

    void apply(String yaml) {
        engine(target).apply().run(List.of(new SpecText("in.yaml", yaml)), false);
    }

    /** Stores specs that the preflight of an apply would refuse. */
    void store(String yaml) {
        engine(target).apply().withoutPreflight().run(List.of(new SpecText("in.yaml", yaml)), false);
    }

    void run(SpecKey key) {
        engine(target).run(key).run();
    }

    Running start(SpecKey key) {
        return start(key, target);
    }

    Running start(SpecKey key, MapTarget map) {
        Run run = engine(map).run(key);
        started.add(new Running(
                run, CompletableFuture.runAsync(run::run, work -> new Thread(work, key.toString()).start())));
        return started.get(started.size() - 1);
    }

    JobStatus status(SpecKey key) {
        return engine(target).job(key).status();
    }

    List<Finding> check(SpecKey key) {
        return engine(target).check().run(key);
    }

    List<DeadLetter> letters(SpecKey key) {
        return engine(target).deadLetters(key).list().stream()
                .map(DeadLetters.Stored::letter)
                .toList();
    }

    /** A line for each letter. */
    List<String> replay(SpecKey key) {
        Engine engine = engine(target);
        return engine.requests(key)
                .replayDeadLetters(engine.requester(progress -> {}))
                .lines();
    }

    @Override
    public void close() {
        try (session) {
            started.forEach(each -> each.run().stop());
            started.forEach(each -> each.end().join());
        }
    }

    private Engine engine(MapTarget map) {
        return new Engine(specs, plugins(map), installation);
    }

    /** The causes of the job's requests that have ended, newest first. */
    List<String> ended(SpecKey key) {
        return engine(target).job(key).requests().ended().stream()
                .map(Request::cause)
                .toList();
    }
}
