package io.duckula.common.job;

import static org.awaitility.Awaitility.await;

import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Stands for one process that hosts {@code task/users}, with its own session and its own link to ZooKeeper. */
final class HostProcess implements AutoCloseable {
    final Link link;
    final ZooKeeperSession session;
    final JobHost host;
    final CompletableFuture<Void> ended;
    final List<ScriptedSource> sources = new CopyOnWriteArrayList<>();
    final List<RecordingReceiver> receivers = new CopyOnWriteArrayList<>();

    /** Stands for the job's specs; null once they are deleted. */
    volatile @Nullable String specs = "first";

    HostProcess(String root, Duration sessionTimeout) throws IOException {
        link = new Link(SharedServers.zookeeper().port());
        session = ZooKeeperSession.open(
                new ZooKeeperSettings(link.address(), root, sessionTimeout, Duration.ofSeconds(2)));
        host = new JobHost(session, "task", "users", this::define);
        ended = CompletableFuture.runAsync(host::run, work -> new Thread(work, "host").start());
    }

    /** Waits for the run with this number, counted from 1, to start reading. */
    ScriptedSource awaitRun(int number) {
        await().atMost(Duration.ofSeconds(30)).until(() -> sources.size() == number && sources.get(number - 1).running);
        return sources.get(number - 1);
    }

    RecordingReceiver receiver() {
        return receivers.get(receivers.size() - 1);
    }

    private @Nullable JobDefinition define() {
        String used = specs;
        if (used == null) {
            return null;
        }
        return new JobDefinition() {
            @Override
            public Source<?> source(JobContext context) {
                ScriptedSource source = new ScriptedSource(context);
                sources.add(source);
                return source;
            }

            @Override
            public Destination destination() {
                return context -> {
                    RecordingReceiver receiver = new RecordingReceiver();
                    receivers.add(receiver);
                    return Destination.of(receiver, null).open(context);
                };
            }

            @Override
            public boolean isCurrent() {
                return used.equals(specs);
            }
        };
    }

    @Override
    public void close() throws IOException {
        host.stop();
        ended.exceptionally(failure -> null).join();
        session.close();
        link.close();
    }
}
