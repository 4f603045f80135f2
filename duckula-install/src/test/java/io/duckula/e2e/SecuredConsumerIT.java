package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.sandbox.KafkaServer;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A consumer and its receiver log in alike, although they load Kafka's client apart. */
@Tag("long")
class SecuredConsumerIT {
    private static final String SPECS = """
            {kind: middleware, id: bus, type: kafka, url: '%s', user: duckula, password: '${env:SECRET}',
             properties: {security.protocol: SASL_PLAINTEXT}}
            ---
            {kind: consumer, id: copy, source: bus, topic: first, serializer: json, middleware: bus,
             rules: "shop`orders`{'topic':'second'}"}
            """;
    private static final String LINE = """
            {"op":"insert","db":"shop","table":"orders","key":["id"],"before":null,"after":{"id":7},\
            "time":"2024-02-29T01:02:03Z","position":"p"}""";

    @Test
    void copiesATopicWithTheMiddlewaresLogin(@TempDir Path folder) throws Exception {
        try (KafkaServer kafka = KafkaServer.builder()
                        .listener("SASL_PLAINTEXT")
                        .setting("sasl.enabled.mechanisms", "PLAIN")
                        .setting(
                                "listener.name.sasl_plaintext.plain.sasl.jaas.config",
                                "org.apache.kafka.common.security.plain.PlainLoginModule required user_duckula=\"right-one\";")
                        .start();
                KafkaProducer<String, String> producer = new KafkaProducer<>(
                        Map.of("bootstrap.servers", kafka.address(), "enable.metrics.push", false),
                        new StringSerializer(),
                        new StringSerializer());
                Duckula duckula = new Duckula(folder)
                        .env("zk", SharedServers.zookeeper().address())
                        .env("rootpath", SharedServers.uniqueName("/secured"))) {
            producer.send(new ProducerRecord<>("first", LINE)).get();
            Path specs =
                    Files.writeString(folder.resolve("specs.yaml"), SPECS.formatted(kafka.address("SASL_PLAINTEXT")));
            duckula.run("apply", "-f", specs.toString()).assertSuccess();

            Duckula.Result refused = duckula.env("SECRET", "wrong-one").run("run", "consumer", "copy");
            assertThat(refused.assertFailure(1, "user and password").stderr()).doesNotContain("wrong-one");

            Duckula.Running consumer = duckula.env("SECRET", "right-one").start("run", "consumer", "copy");
            await().atMost(TaskRig.PATIENCE)
                    .untilAsserted(() -> assertThat(
                                    duckula.run("check", "consumer", "copy").stdout())
                            .contains("has 0 records to read"));
            consumer.sigterm().assertSuccess();
            assertThat(FoldedTables.parse(duckula.run("status", "--json").stdout())
                            .at("/0/counts/insert")
                            .asInt())
                    .isEqualTo(1);
        }
    }
}
