package io.duckula.demo;

import io.duckula.client.Event;
import io.duckula.client.EventReader;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads a topic of one partition as an application would, with the client library, and prints each change. */
final class TopicPrinter implements AutoCloseable {
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final EventReader reader = EventReader.protobuf3();
    private final PrintWriter out;

    TopicPrinter(String brokers, String topic, PrintWriter out) {
        this.out = out;
        Map<String, Object> settings =
                Map.of("bootstrap.servers", brokers, "auto.offset.reset", "earliest", "enable.metrics.push", false);
        consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.assign(List.of(new TopicPartition(topic, 0)));
    }

    void printFor(Duration period) {
        long end = System.nanoTime() + period.toNanos();
        for (long left = period.toNanos(); left > 0; left = end - System.nanoTime()) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofNanos(left))) {
                reader.read(record.value()).forEach(event -> print(record.offset(), event));
            }
        }
    }

    private void print(long offset, Event event) {
        String images = Stream.of(event.before(), event.after())
                .filter(Objects::nonNull)
                .map(image -> image.values().toString())
                .collect(Collectors.joining(" -> "));
        out.printf(
                "%4d  %-6s  %s.%s  %s%n",
                offset,
                event.operation().name().toLowerCase(Locale.ROOT),
                event.table().database(),
                event.table().name(),
                images);
    }

    @Override
    public void close() {
        consumer.close();
    }
}
