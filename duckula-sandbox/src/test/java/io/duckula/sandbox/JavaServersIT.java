package io.duckula.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;

class JavaServersIT {
    @Test
    void zookeeperComesBackOnItsPortAndLeavesNothing() throws IOException {
        ZookeeperServer zookeeper = ZookeeperServer.start();
        try (zookeeper) {
            zookeeper.kill();
            assertThatThrownBy(zookeeper::isReady).isInstanceOf(IOException.class);
            zookeeper.restart();
            assertThat(zookeeper.isReady()).isTrue();
        }
        assertThat(ProcessHandle.of(zookeeper.pid())).isEmpty();
        assertThat(zookeeper.workspace().resolve("")).doesNotExist();
    }

    @Test
    void kafkaServesAnAddedListenerAfterACrash() throws IOException {
        try (KafkaServer kafka = KafkaServer.builder()
                .listener("SASL_PLAINTEXT")
                .setting("sasl.enabled.mechanisms", "PLAIN")
                .setting(
                        "listener.name.sasl_plaintext.plain.sasl.jaas.config",
                        "org.apache.kafka.common.security.plain.PlainLoginModule required user_a=\"b\";")
                .start()) {
            kafka.kill();
            assertThatThrownBy(kafka::isReady).isInstanceOf(IOException.class);
            kafka.restart();

            int added = URI.create("//" + kafka.address("SASL_PLAINTEXT")).getPort();
            assertThat(added).isNotEqualTo(kafka.port());
            await().ignoreExceptions().untilAsserted(() -> Ports.connect(added).close());
        }
    }
}
