package io.duckula.kafka;

import io.duckula.plugin.Options;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.sandbox.KafkaServer;
import io.duckula.testkit.ReceiverContract;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class KafkaContractIT extends ReceiverContract {
    private static KafkaServer kafka;

    @BeforeAll
    static void start() {
        kafka = KafkaServer.start();
    }

    @AfterAll
    static void stop() {
        if (kafka != null) {
            kafka.close();
        }
    }

    @Override
    protected ReceiverPlugin plugin() {
        return new KafkaPlugin();
    }

    @Override
    protected Options options() {
        return Fixtures.options("url", kafka.address());
    }

    @Override
    protected Rule prepare(Table table) {
        return Rule.of(Map.of("topic", table.name(), "partitions", "3"));
    }

    @Override
    protected Collection<Map<String, String>> stored(Table table) {
        return fold(Fixtures.consume(kafka, table.name()).stream()
                .map(ConsumerRecord::value)
                .toList());
    }

    @Override
    protected void killTarget() {
        kafka.kill();
    }

    @Override
    protected void restartTarget() {
        kafka.restart();
    }

    @Override
    protected boolean fences() {
        return true;
    }
}
