package io.duckula.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.awaitility.Awaitility.await;

import io.duckula.plugin.Options;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import io.duckula.sandbox.KafkaServer;
import io.duckula.testkit.TestBatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
        return consume(kafka, topic, "read_uncommitted");
    }

    static List<ConsumerRecord<String, String>> consumeCommitted(KafkaServer kafka, String topic) {
        return consume(kafka, topic, "read_committed");
    }

    private static List<ConsumerRecord<String, String>> consume(KafkaServer kafka, String topic, String isolation) {
        Map<String, Object> settings = Map.of(
                "isolation.level",
                isolation,
                "bootstrap.servers",
                kafka.address(),
                "enable.metrics.push",
                "false",
                "fetch.max.wait.ms",
                "10");
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            await().pollInSameThread()
                    .pollInterval(Duration.ZERO)
                    .atMost(60, SECONDS)
                    .until(() -> {
                        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                        return partitions.stream()
                                .allMatch(partition -> consumer.position(partition) >= ends.get(partition));
                    });
            return records;
        }
    }

    /** A new attempt at the changes from this index on. */
    static TestBatch again(TestBatch batch, int start) {
        TestBatch rest = new TestBatch();
        for (int index = start; index < batch.size(); index++) {
            rest.add(batch.change(index), batch.messages(index).toArray(Message[]::new));
        }
        return rest;
    }
}
