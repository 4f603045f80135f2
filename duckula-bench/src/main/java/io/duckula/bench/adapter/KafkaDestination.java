package io.duckula.bench.adapter;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** An idempotent producer with {@code acks=all}, which never waits for one record before it sends the next. */
final class KafkaDestination implements Destination {
    private final String topic;
    private final Producer<byte[], byte[]> producer;

    private KafkaDestination(Assignment.Topic topic, Map<String, Object> tuning) {
        Map<String, Object> settings = new HashMap<>(tuning);
        settings.put(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, topic.broker());
        settings.put(ProducerConfig.ACKS_CONFIG, "all");
        settings.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
        settings.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10);
        settings.put(ProducerConfig.BUFFER_MEMORY_CONFIG, 64 << 20);
        settings.put(ProducerConfig.SEND_BUFFER_CONFIG, -1);
        settings.put(ProducerConfig.ENABLE_METRICS_PUSH_CONFIG, false);
        this.topic = topic.name();
        this.producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        // Connects now, before any clock runs.
        producer.partitionsFor(this.topic);
    }

    static Destination forThroughput(Assignment.Topic topic) {
        return new KafkaDestination(topic, Map.of(ProducerConfig.LINGER_MS_CONFIG, 10));
    }

    /** It sends at once, and stamps each acknowledgement. */
    static Destination forLatency(Assignment.Topic topic) {
        return new KafkaDestination(
                topic,
                Map.of(
                        ProducerConfig.LINGER_MS_CONFIG,
                        0,
                        ProducerConfig.INTERCEPTOR_CLASSES_CONFIG,
                        AcknowledgementStamper.class.getName()));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The benchmark reads the topic back.
    public void write(byte @Nullable [] key, byte[] value) {
        producer.send(new ProducerRecord<>(topic, 0, key, value));
    }

    @Override
    public void flush() {
        producer.flush();
    }
}
