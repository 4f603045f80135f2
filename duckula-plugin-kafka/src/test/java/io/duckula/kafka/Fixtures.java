package io.duckula.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.awaitility.Awaitility.await;

import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.serializer.Message;
import io.duckula.sandbox.KafkaServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Tables, batches and a consumer, standing where the host and the user's application would. */
final class Fixtures {
    private Fixtures() {}

    static Map<String, String> map(String... pairs) {
        Map<String, String> map = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            map.put(pairs[i], pairs[i + 1]);
        }
        return map;
    }

    static Options options(String... pairs) {
        return Options.of(map(pairs));
    }

    /** The table {@code d.t (id, name)}, with the key {@code id}. */
    static Table table(String... items) {
        return Table.builder("d", "t")
                .columns(List.of(
                        Column.builder("id", ColumnType.INT).build(),
                        Column.builder("name", ColumnType.VARCHAR).build()))
                .key(List.of(0))
                .rule(Rule.of(map(items)))
                .build();
    }

    static Change insert(Table table, int id, long version) {
        return Change.of(Operation.INSERT, null, Row.of(table, String.valueOf(id), "n"), Origin.of(0, "", ""), version);
    }

    static Message text(String value) {
        return Message.of(value.getBytes(UTF_8));
    }

    static Admin admin(KafkaServer kafka) {
        return Admin.create(Map.of("bootstrap.servers", kafka.address(), "enable.metrics.push", "false"));
    }

    /** All that the topic holds, in order within each partition. */
    static List<ConsumerRecord<String, String>> consume(KafkaServer kafka, String topic) {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", kafka.address(), "enable.metrics.push", "false", "fetch.max.wait.ms", "10");
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            long total = consumer.endOffsets(partitions).values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            await().pollInSameThread()
                    .pollInterval(Duration.ZERO)
                    .atMost(60, SECONDS)
                    .until(() -> {
                        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                        return records.size() >= total;
                    });
            return records;
        }
    }

    static final class Context implements PluginContext {
        final List<String> warnings = new ArrayList<>();

        @Override
        public String jobName() {
            return "task/test";
        }

        @Override
        public LongConsumer counter(String name) {
            return increment -> {};
        }

        @Override
        public void warn(String key, String message, String cure) {
            warnings.add(message);
        }
    }

    static final class TestBatch implements Batch {
        private final List<Change> changes = new ArrayList<>();
        private final List<List<Message>> messages = new ArrayList<>();
        private final Map<Integer, Optional<DuckulaException>> reports = new ConcurrentHashMap<>();

        TestBatch add(Change change, Message... serialized) {
            changes.add(change);
            messages.add(List.of(serialized));
            return this;
        }

        TestBatch sendTo(Receiver receiver) {
            receiver.send(this);
            return this;
        }

        /** Waits for all reports, and returns the failures by index. */
        TreeMap<Integer, DuckulaException> failures() {
            await().pollInterval(Duration.ofMillis(5)).atMost(90, SECONDS).until(() -> reports.size() == size());
            TreeMap<Integer, DuckulaException> failures = new TreeMap<>();
            reports.forEach((index, report) -> report.ifPresent(failure -> failures.put(index, failure)));
            return failures;
        }

        /** A new attempt at the changes from this index on. */
        TestBatch from(int start) {
            TestBatch rest = new TestBatch();
            rest.changes.addAll(changes.subList(start, size()));
            rest.messages.addAll(messages.subList(start, size()));
            return rest;
        }

        @Override
        public int size() {
            return changes.size();
        }

        @Override
        public Change change(int index) {
            return changes.get(index);
        }

        @Override
        public List<Message> messages(int index) {
            return messages.get(index);
        }

        @Override
        public void durable(int index) {
            reports.putIfAbsent(index, Optional.empty());
        }

        @Override
        public void superseded(int index) {
            throw new AssertionError("Kafka knows no versions");
        }

        @Override
        public void failed(int index, DuckulaException failure) {
            reports.putIfAbsent(index, Optional.of(failure));
        }
    }
}
