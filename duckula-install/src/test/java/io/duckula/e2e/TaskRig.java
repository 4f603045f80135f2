package io.duckula.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A task {@code t} that sends a new database's tables to a new topic as JSON, under a ZooKeeper root of its own. */
final class TaskRig implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    final Duckula duckula;
    final String database;

    private final Path folder;
    private final String topic = SharedServers.uniqueName("topic");
    private final Map<String, String> instance = new LinkedHashMap<>();
    private final Map<String, String> task = new LinkedHashMap<>();
    private String brokers = SharedServers.kafka().address();
    private final KafkaConsumer<String, String> consumer;
    private final List<ConsumerRecord<String, String>> records = new ArrayList<>();

    TaskRig(Path folder, MysqlServer mysql) {
        this.folder = folder;
        database = Tails.newDatabase(mysql);
        duckula = new Duckula(folder).env("zk", SharedServers.zookeeper().address());
        useNewRoot();
        instance("hosts", "['" + mysql.address() + "']")
                .instance("user", "root")
                .tables("*")
                .task("serializer", "json");
        consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        brokers,
                        "auto.offset.reset",
                        "earliest",
                        "allow.auto.create.topics",
                        false,
                        "enable.metrics.push",
                        false),
                new StringDeserializer(),
                new StringDeserializer());
    }

    /** From now on, commands see an empty ZooKeeper. */
    void useNewRoot() {
        duckula.env("rootpath", "/" + SharedServers.uniqueName("root"));
    }

    TaskRig instance(String member, String yaml) {
        instance.put(member, yaml);
        return this;
    }

    TaskRig task(String member, String yaml) {
        task.put(member, yaml);
        return this;
    }

    TaskRig tables(String pattern) {
        return rule(database, pattern);
    }

    /** Every table of the databases that match. */
    TaskRig databases(String pattern) {
        return rule(pattern, "*");
    }

    private TaskRig rule(String databases, String tables) {
        return task("rules", "\"" + databases + "`" + tables + "`{'topic':'" + topic + "','partitions':'3'}\"");
    }

    TaskRig brokers(String address) {
        brokers = address;
        return this;
    }

    TaskRig apply() {
        tryToApply("").assertSuccess();
        return this;
    }

    /** Applies the instance, the middleware, the task and {@code more} documents. */
    Duckula.Result tryToApply(String more) {
        String yaml = "kind: instance\nid: i\n" + members(instance)
                + "---\n{kind: middleware, id: k, type: kafka, url: '" + brokers
                + "'}\n---\nkind: task\nid: t\ninstance: i\nmiddleware: k\n" + members(task) + "---\n" + more;
        try {
            return duckula.run(
                    "apply",
                    "-f",
                    Files.writeString(folder.resolve("specs.yaml"), yaml).toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String members(Map<String, String> members) {
        return members.entrySet().stream()
                .map(member -> member.getKey() + ": " + member.getValue() + "\n")
                .collect(Collectors.joining());
    }

    /** Starts the task, and returns once it has fixed its position. */
    Duckula.Running start() {
        return duckula.start("run", "task", "t").awaitStderr("Reading MySQL");
    }

    /** Runs a task that is expected to fail. */
    Duckula.Result run() {
        return duckula.run("run", "task", "t");
    }

    JsonNode status() {
        return FoldedTables.parse(
                        duckula.run("status", "--json").assertSuccess().stdout())
                .get(0);
    }

    String position() {
        return duckula.run("position", "t").assertSuccess().lines().get(0).replaceFirst("position +", "");
    }

    /** Everything in the topic now, each partition in order. */
    List<ConsumerRecord<String, String>> records() {
        if (consumer.assignment().isEmpty()) {
            consumer.assign(consumer.partitionsFor(topic).stream()
                    .map(info -> new TopicPartition(topic, info.partition()))
                    .toList());
        }
        Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
        while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
            consumer.poll(Duration.ofMillis(100)).forEach(records::add);
        }
        return records;
    }

    List<String> lines() {
        return records().stream().map(ConsumerRecord::value).toList();
    }

    void awaitRecords(int count) {
        await().pollInSameThread().atMost(PATIENCE).until(() -> records().size() >= count);
    }

    void awaitEqualTo(MysqlServer mysql) {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(500))
                .atMost(PATIENCE)
                .untilAsserted(() -> FoldedTables.allowingRepeats(lines()).assertEqualTo(mysql, database));
    }

    static long versionOf(ConsumerRecord<?, ?> record) {
        return Long.parseLong(
                new String(record.headers().lastHeader("duckula.version").value(), UTF_8));
    }

    @Override
    public void close() {
        duckula.close();
        consumer.close();
    }
}
