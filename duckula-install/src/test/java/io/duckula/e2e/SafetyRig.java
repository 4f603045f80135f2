package io.duckula.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.common.job.JobState;
import io.duckula.common.job.JobStatus;
import io.duckula.common.job.StoredJob;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.ParsedSpec;
import io.duckula.common.spec.SpecParser;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A new database and ZooKeeper root, in which specs are applied and run as a user does. The instance {@code i} is declared. */
final class SafetyRig implements AutoCloseable {
    final MysqlServer mysql;
    final String database;
    final Duckula duckula;
    private final Path folder;
    private final String root = "/" + SharedServers.uniqueName("root");
    private final ZooKeeperSession session;

    SafetyRig(Path folder, MysqlServer mysql) {
        this.folder = folder;
        this.mysql = mysql;
        database = Tails.newDatabase(mysql);
        duckula = new Duckula(folder)
                .env("zk", SharedServers.zookeeper().address())
                .env("rootpath", root);
        session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), root));
    }

    /** Runs statements, in which {@code DB} stands for the database. */
    SafetyRig sql(String... statements) {
        mysql.execute(Stream.of(statements).map(this::fill).toArray(String[]::new));
        return this;
    }

    String fill(String text) {
        return text.replace("DB", database).replace("SOURCE", mysql.address());
    }

    private String yaml(String... specs) {
        return fill("{kind: instance, id: i, host: 'SOURCE', user: root}\n---\n" + String.join("\n---\n", specs));
    }

    Duckula.Result apply(String... specs) {
        try {
            return duckula.run(
                    "apply",
                    "-f",
                    Files.writeString(folder.resolve("specs.yaml"), yaml(specs)).toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Stores specs unjudged, as if they had been applied before the fault arose. */
    void store(String... specs) {
        SpecStore store = specs();
        SpecParser parser = new SpecParser(store.secrets()).read("specs", yaml(specs));
        assertThat(parser.faults()).isEmpty();
        assertThat(store.save(
                        store.snapshot(),
                        parser.drafts().stream().map(ParsedSpec::document).toList()))
                .isTrue();
    }

    /** Asserts that apply refuses the specs, and that the job stops by itself if they are stored all the same. */
    void assertRefused(String job, List<String> specs, String... words) {
        String[] expected = Stream.of(words).map(this::fill).toArray(String[]::new);
        apply(specs.toArray(String[]::new)).assertFailure(2, expected).assertFailure(2, "specs.yaml:", job + ": ");
        store(specs.toArray(String[]::new));
        duckula.run("run", job.split("/")[0], job.split("/")[1]).assertFailure(1, expected);
    }

    /** Starts a job, and returns once it is past its preflight. */
    Duckula.Running start(String kind, String id) {
        Duckula.Running job = duckula.start("run", kind, id);
        await().atMost(TaskRig.PATIENCE)
                .pollInterval(Duration.ofMillis(50))
                .until(() -> !job.isAlive()
                        || status(kind, id).state() == JobState.RUNNING
                                && Objects.equals(
                                        status(kind, id).pid(), job.handle().pid()));
        assertThat(job.isAlive()).as(job.stderr()).isTrue();
        return job;
    }

    /** Asserts that a running job fails with these words. Waiting ends early once the damage shows. */
    void assertStops(Duckula.Running job, BooleanSupplier damaged, String... words) {
        await().pollInSameThread().atMost(TaskRig.PATIENCE).until(() -> !job.isAlive() || damaged.getAsBoolean());
        assertThat(damaged.getAsBoolean()).as("damage").isFalse();
        job.awaitExit().assertFailure(1, Stream.of(words).map(this::fill).toArray(String[]::new));
    }

    JobStatus status(String kind, String id) {
        return new StoredJob(session, kind, id).status();
    }

    SpecStore specs() {
        return new SpecStore(session, new Secrets(Map.of(), duckula.data()));
    }

    /** The content of each dead letter of a job, as ZooKeeper holds it. */
    List<String> storedLetters(String kind, String id) {
        String letters = session.layout().deadLetters(kind, id);
        return session.children(letters).stream()
                .map(name -> new String(session.read(letters + "/" + name), UTF_8))
                .toList();
    }

    /** The values in the topic that is named as the database is. */
    List<String> records() {
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        SharedServers.kafka().address(),
                        "allow.auto.create.topics",
                        false,
                        "enable.metrics.push",
                        false),
                new StringDeserializer(),
                new StringDeserializer())) {
            consumer.assign(consumer.partitionsFor(database).stream()
                    .map(info -> new TopicPartition(database, info.partition()))
                    .toList());
            List<String> values = new ArrayList<>();
            if (!consumer.assignment().isEmpty()) {
                consumer.seekToBeginning(consumer.assignment());
                Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
                while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                    consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
                }
            }
            return values;
        }
    }

    List<String> awaitRecords(int count) {
        return await().pollInSameThread()
                .atMost(TaskRig.PATIENCE)
                .until(this::records, values -> values.size() >= count);
    }

    void awaitRows(String query, String expected) {
        await().atMost(TaskRig.PATIENCE)
                .untilAsserted(() -> assertThat(mysql.query(fill(query))).hasToString(expected));
    }

    @Override
    public void close() {
        duckula.close();
        session.close();
    }
}
