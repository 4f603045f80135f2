package io.duckula.bench.adapter;

import java.util.Map;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Stamps the moment at which a producer has the broker's acknowledgement of a record, just before it calls its owner back. */
public final class AcknowledgementStamper implements ProducerInterceptor<byte[], byte[]> {
    private final Stamps stamps = new Stamps(Assignment.fromEnvironment());

    @Override
    public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
        return record;
    }

    @Override
    public void onAcknowledgement(RecordMetadata metadata, @Nullable Exception failure) {
        if (failure == null) {
            stamps.stamp();
        }
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
