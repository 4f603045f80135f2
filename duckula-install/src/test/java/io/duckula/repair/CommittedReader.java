package io.duckula.repair;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.sandbox.KafkaServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** What a read_committed reader gets from one partition of a topic with messages in the format json. */
final class CommittedReader implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    /**
     * {@code transaction} counts Kafka's transactions, each of which ends with a marker that takes an offset. The row is
     * kept as text, since the trees of a long run would not fit into the heap.
     */
    record Event(String op, String table, String subject, String rowText, long transaction) {
        JsonNode row() {
            return parse(rowText);
        }

        @Override
        public String toString() {
            return op + " " + subject;
        }
    }

    private final KafkaConsumer<String, String> consumer;
    private final TopicPartition partition;
    private final List<Event> events = new ArrayList<>();
    private long nextOffset;
    private long transaction;

    CommittedReader(KafkaServer kafka, String topic) {
        consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        kafka.address(),
                        "isolation.level",
                        "read_committed",
                        "auto.offset.reset",
                        "earliest",
                        "allow.auto.create.topics",
                        false,
                        "enable.metrics.push",
                        false,
                        "fetch.max.wait.ms",
                        20,
                        "max.poll.records",
                        100_000),
                new StringDeserializer(),
                new StringDeserializer());
        partition = new TopicPartition(topic, 0);
        consumer.assign(List.of(partition));
    }

    /** All that is committed now. */
    List<Event> events() {
        long end = consumer.partitionsFor(partition.topic()).isEmpty()
                ? 0
                : consumer.endOffsets(List.of(partition)).get(partition);
        while (end > 0 && consumer.position(partition) < end) {
            consumer.poll(Duration.ofMillis(100)).forEach(this::add);
        }
        return events;
    }

    private void add(ConsumerRecord<String, String> record) {
        transaction += record.offset() == nextOffset ? 0 : 1;
        nextOffset = record.offset() + 1;
        JsonNode message = parse(record.value());
        String table = message.get("table").asText().intern();
        JsonNode row = message.hasNonNull("after") ? message.get("after") : message.path("before");
        events.add(new Event(
                message.get("op").asText().intern(),
                table,
                row.has("id") ? row.get("id").asText() : table,
                row.toString(),
                transaction));
    }

    private static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for an event, and returns all. */
    List<String> through(String last) {
        await().pollInSameThread()
                .atMost(RepairRig.PATIENCE)
                .until(() ->
                        events().stream().anyMatch(event -> event.toString().equals(last)));
        return events.stream().map(Event::toString).toList();
    }

    @Override
    public void close() {
        consumer.close();
    }
}
