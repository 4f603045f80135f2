package io.duckula.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.duckula.common.Installation;
import io.duckula.common.job.JobState;
import io.duckula.common.job.JobStatus;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.receiver.ReceiverPlugin.Payload;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import io.duckula.plugin.serializer.SerializerPlugin;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** From stored specs to a running job, on a real server and with plugins that note what they are given. */
@Timeout(120)
class RunIT {
    private static final String SPECS = """
            {kind: instance, id: shop, host: 127.0.0.1, port: %1$s, user: root}
            ---
            {kind: middleware, id: bus, type: queue, url: first}
            ---
            {kind: task, id: users, instance: shop, middleware: bus, rules: "%2$s`user_info`{}", from: "%3$s"}
            ---
            {kind: offline, id: replay, task: users, files: ["%4$s"], from: "%3$s"}
            """;
    private static final SpecKey TASK = new SpecKey(Kind.TASK, "users");

    @TempDir
    Path data;

    private final List<String> delivered = new CopyOnWriteArrayList<>();
    private final List<String> opened = new CopyOnWriteArrayList<>();
    private final Plugins plugins = Plugins.of(
            new Target("queue", ReceiverPlugin.Payload.MESSAGES, opened, delivered),
            new Target("cache", ReceiverPlugin.Payload.EITHER, opened, delivered),
            new Format("protobuf3"),
            new Format("json"));
    private final String database = SharedServers.uniqueName("run");
    private MysqlServer mysql;
    private ZooKeeperSession session;
    private SpecStore specs;

    @BeforeEach
    void applySpecs() {
        session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), SharedServers.uniqueName("run")));
        specs = new SpecStore(session, new Secrets(Map.of(), data));
        mysql = SharedServers.mysql();
        mysql.execute("CREATE DATABASE " + database, "CREATE TABLE " + database + ".user_info (n DOUBLE)");
        String start = mysql.position();
        insertRow();
        apply(SPECS.formatted(
                mysql.port(), database, start, mysql.binlogFolder().resolve(start.split(":")[0])));
    }

    @AfterEach
    void disconnect() {
        if (session != null) {
            session.close();
        }
    }

    @Test
    void restartsForItsOwnSpecsOnly() {
        Run run = run(TASK);
        CompletableFuture<Void> running = CompletableFuture.runAsync(run::run);
        try {
            awaitDeliveries(1);
            apply("{kind: middleware, id: unrelated, type: queue, url: other}");
            await().during(Duration.ofMillis(1500)).until(() -> opened.size() == 1);
            apply("{kind: middleware, id: bus, type: cache, url: second}");
            deliverRowInRun(2);
            apply("""
                    {kind: task, id: users, instance: shop, middleware: bus, rules: "%s`user_info`{}",
                     serializer: {name: json, style: terse}}""".formatted(database));
            deliverRowInRun(3);
        } finally {
            run.stop();
            running.join();
        }

        assertThat(delivered).containsExactly("first [protobuf3 null]", "second []", "second [json terse]");
    }

    @Test
    void aTasksLegacyValuesHoldForTheJobsBasedOnItUnlessTheySayOtherwise() {
        apply("""
                {kind: task, id: users, instance: shop, middleware: bus, rules: "%s`user_info`{}",
                 serializer: {name: json, style: value}, legacyValues: true}
                ---
                {kind: dump, id: inheriting, task: users}
                ---
                {kind: dump, id: exact, task: users, legacyValues: false}""".formatted(database));

        run(new SpecKey(Kind.OFFLINE, "replay")).run();
        run(new SpecKey(Kind.DUMP, "inheriting")).run();
        run(new SpecKey(Kind.DUMP, "exact")).run();

        assertThat(delivered).containsExactly("first [1.0]", "first [1.0]", "first [1]");
    }

    @Test
    void anOfflineJobDeliversAsItsTaskDoesAndEveryJobHasAStatus() {
        run(new SpecKey(Kind.OFFLINE, "replay")).run();

        assertThat(delivered).containsExactly("first [protobuf3 null]");
        assertThat(engine().status())
                .extracting(JobStatus::id, JobStatus::state)
                .containsExactly(tuple("users", JobState.STOPPED), tuple("replay", JobState.FINISHED));
    }

    @Test
    void aDamagedStatusHidesNoOtherJob() {
        session.ensure(session.layout().job("task", "users") + "/status");

        assertThat(engine().status()).extracting(JobStatus::state).containsExactly(JobState.UNKNOWN, JobState.STOPPED);
    }

    @Test
    void refusesWhatIsNoStoredJob() {
        assertThatThrownBy(() -> run(new SpecKey(Kind.INSTANCE, "shop")))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("instance/shop is not a job");
        assertThatThrownBy(() -> run(new SpecKey(Kind.TASK, "user")))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("Did you mean 'users'?");
    }

    private void insertRow() {
        mysql.execute("INSERT INTO " + database + ".user_info VALUES (1)");
    }

    private void deliverRowInRun(int run) {
        await().atMost(Duration.ofSeconds(30)).until(() -> opened.size() == run);
        insertRow();
        awaitDeliveries(run);
    }

    private void awaitDeliveries(int count) {
        await().atMost(Duration.ofSeconds(30)).until(() -> delivered.size() >= count);
    }

    private void apply(String yaml) {
        engine().apply().run(List.of(new SpecText("in.yaml", yaml)), false);
    }

    private Run run(SpecKey key) {
        return engine().run(key);
    }

    /** Notes its url and the messages of each batch's first change. */
    private record Target(String name, Payload payload, List<String> opened, List<String> delivered)
            implements ReceiverPlugin {
        @Override
        public int apiVersion() {
            return API_VERSION;
        }

        @Override
        public Receiver open(Options options, PluginContext context) {
            opened.add(name);
            return new Receiver() {
                @Override
                public void send(Batch batch) {
                    delivered.add(options.get("url") + " "
                            + batch.messages(0).stream()
                                    .map(message -> new String(message.value(), UTF_8))
                                    .toList());
                    batch.allDurable();
                }

                @Override
                public void close() {}
            };
        }
    }

    /** Writes its own name and its option {@code style}, or for the style {@code value} the first column. */
    private record Format(String name) implements SerializerPlugin {
        @Override
        public int apiVersion() {
            return API_VERSION;
        }

        @Override
        public Serializer create(Options options, PluginContext context) {
            return new Serializer() {
                @Override
                public void write(Change change, Consumer<Message> output) {
                    String style = options.get("style");
                    String text = "value".equals(style) ? change.row().text(0) : name + " " + style;
                    output.accept(Message.of(text.getBytes(UTF_8)));
                }

                @Override
                public void read(Message message, Consumer<Change> output) {
                    throw new UnsupportedOperationException();
                }
            };
        }
    }

    private Engine engine() {
        return new Engine(specs, plugins, new Installation(data, data));
    }
}
