package io.duckula.demo;

import io.duckula.common.Installation;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.ops.Apply;
import io.duckula.ops.Run;
import io.duckula.ops.SpecText;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.sandbox.KafkaServer;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.SandboxException;
import io.duckula.sandbox.ZookeeperServer;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;

/** Runs the main job on throwaway servers until it is stopped, and shows what arrives. */
public final class Demo {
    private static final String TOPIC = "demo";
    private static final Duration TRICKLE = Duration.ofSeconds(1);
    private static final String SPECS = """
            kind: instance
            id: demo
            host: 127.0.0.1
            port: %s
            user: root
            ---
            kind: middleware
            id: bus
            type: kafka
            url: %s
            ---
            kind: task
            id: users
            instance: demo
            middleware: bus
            from: %s
            rules: "test`user_info|user_addr`{'topic':'%s','partitions':'1'}"
            """;

    private final Installation installation;
    private final PrintWriter out;
    private final CountDownLatch stopped = new CountDownLatch(1);

    public Demo(Installation installation, PrintWriter out) {
        this.installation = installation;
        this.out = out;
    }

    /** Returns once stopped, with every server ended and its files removed. */
    public void run() {
        out.println("Starting MySQL, ZooKeeper and Kafka. The first run downloads them, which takes a few minutes.");
        try (MysqlServer mysql = MysqlServer.start();
                ZookeeperServer zookeeper = ZookeeperServer.start();
                KafkaServer kafka = KafkaServer.start();
                ZooKeeperSession session =
                        ZooKeeperSession.open(ZooKeeperSettings.of(zookeeper.address(), "/duckula"))) {
            SampleData data = SampleData.create(mysql);
            SpecStore specs = new SpecStore(session, new Secrets(Map.of(), installation.data()));
            Plugins plugins = Plugins.load(installation.plugins());
            String yaml = SPECS.formatted(mysql.port(), kafka.address(), mysql.position(), TOPIC);
            new Apply(specs, plugins).run(List.of(new SpecText("demo", yaml)), false);
            out.printf("%nThe task runs on these specs:%n%n%s%n", yaml.indent(2));
            out.printf("Try, in another terminal:%n%n  ./duckula status --zk %s%n", zookeeper.address());
            out.printf("  %s --no-defaults -h127.0.0.1 -P%s -uroot test%n", mysql.client(), mysql.port());
            out.printf("%nChanges, as read back from the Kafka topic '%s'. Ctrl-C ends everything.%n%n", TOPIC);
            show(new Run(new SpecKey(Kind.TASK, "users"), session, specs, installation, plugins), data, kafka);
        } catch (SandboxException e) {
            throw new FatalException(
                    "The demo's servers cannot run: " + e.getMessage(),
                    "See docs/development.md for what they need.",
                    e);
        }
        out.println("Stopped; the servers and their files are gone.");
    }

    private void show(Run task, SampleData data, KafkaServer kafka) {
        CompletableFuture<Void> running =
                CompletableFuture.runAsync(task::run, work -> new Thread(work, "demo task").start());
        try (TopicPrinter topic = new TopicPrinter(kafka.address(), TOPIC, out)) {
            while (stopped.getCount() > 0 && !running.isDone()) {
                data.change();
                topic.printFor(TRICKLE);
            }
        } finally {
            task.stop();
        }
        try {
            running.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof DuckulaException explained ? explained : e;
        }
    }

    /** Safe from any thread. */
    public void stop() {
        stopped.countDown();
    }
}
