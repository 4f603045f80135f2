package io.duckula.bench.latency;

import io.duckula.bench.adapter.Assignment;
import io.duckula.bench.adapter.Stamps;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads a topic with {@code read_committed} on a thread of its own, and stamps each record as it arrives. */
final class CommittedReader implements AutoCloseable {

    private volatile boolean closed;

    CommittedReader(Assignment.Topic topic, Stamps stamps) {
        new Thread(() -> read(topic, stamps), "committed reader").start();
    }

    private void read(Assignment.Topic topic, Stamps stamps) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                topic.broker(),
                "enable.metrics.push",
                false,
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest");
        try (KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(List.of(new TopicPartition(topic.name(), 0)));
            while (!closed) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> stamps.stamp());
            }
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
