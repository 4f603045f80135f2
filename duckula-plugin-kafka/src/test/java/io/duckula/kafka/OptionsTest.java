package io.duckula.kafka;

import static io.duckula.kafka.Fixtures.options;
import static io.duckula.kafka.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.kafka.support.ClientSettings;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Table;
import io.duckula.testkit.TestContext;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
    private final KafkaPlugin plugin = new KafkaPlugin();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    properties.acks | 1 | ERROR | must be all
                    properties.enable.idempotence | false | ERROR | must be true
                    properties.retries | 0 | ERROR | above 0
                    properties.max.in.flight.requests.per.connection | 6 | ERROR | at most 5
                    properties.transactional.id | x | ERROR | each job has an id of its own
                    properties.bootstrap.servers | h:1 | ERROR | `url`
                    properties.linger.ms | s3cret | ERROR | valid long
                    properties.lingr.ms | 5 | WARNING | Did you mean 'linger.ms'?
                    properties.sasl.jaas.config | s3cret | ERROR | SASL_SSL
                    uri | h:1 | ERROR | Did you mean 'url'?
                    propertis.acks | all | ERROR | Did you mean 'properties'?
                    linger.ms | 5 | ERROR | under `properties`
                    url | kafka://me:s3cret@h:1 | ERROR | HOST:PORT
                    url | h | ERROR | HOST:PORT
                    url | h:65536 | ERROR | HOST:PORT
                    tls.mode | preferred | ERROR | verify_identity
                    tls.cert | a.pem | ERROR | tls.key
                    """)
    void explainsWhatIsWrongWithoutQuotingValues(String key, String value, Finding.Severity severity, String hint) {
        assertThat(plugin.validate(options("url", "h:1", key, value)))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.severity()).isEqualTo(severity);
                    assertThat(finding.place().member()).isEqualTo(key);
                    assertThat(finding.toString()).contains(hint).doesNotContain("s3cret");
                });
    }

    @Test
    void acceptsSoundOptions() {
        assertThat(plugin.validate(options("url", "a.b:1, [::1]:2", "properties.acks", "-1", "tls.mode", "VERIFY-CA")))
                .isEmpty();
        assertThat(plugin.validate(options("url", "${env:BROKERS}", "properties.linger.ms", "${env:LINGER}")))
                .isEmpty();
    }

    @Test
    void defaultsKeepThePromiseAndFollowWhatTheUserRaises() {
        Options raised = options(
                "url", "h:1", "properties.request.timeout.ms", "60000", "properties.max.request.size", "90000000");

        assertThat(new ClientSettings(raised).producer("task/a"))
                .containsEntry("acks", "all")
                .containsEntry("enable.idempotence", true)
                .containsEntry("enable.metrics.push", "false")
                .containsEntry("client.id", "duckula-task-a")
                .containsEntry("delivery.timeout.ms", 70_010)
                .containsEntry("buffer.memory", 90_000_000L);
    }

    @Test
    void aRuleNeedsALegalTopic() {
        assertThat(plugin.validateRule(table("topic", "a.b-c_1", "partitions", "3", "copynum", "0")
                        .rule()))
                .isEmpty();
        assertThat(List.of(
                        table(), table("topic", "a b"), table("topic", ".."), table("topic", "t", "partitions", "0")))
                .allSatisfy(table -> assertThat(plugin.validateRule(table.rule()))
                        .extracting(Finding::severity)
                        .containsExactly(Finding.Severity.ERROR));
    }

    @Test
    void anUnknownHostIsRetriable() {
        assertThatThrownBy(() -> plugin.open(options("url", "broker.invalid:9092"), new TestContext()))
                .isInstanceOf(RetriableException.class)
                .hasMessageContainingAll("broker.invalid is unknown", "url");
    }

    /** The address is a literal, and nothing connects to it. */
    @Test
    void warnsOfAPlainRemoteLink() {
        assertThat(new ClientSettings(options("url", "192.0.2.1:9092")).tlsWarning())
                .isPresent();
        assertThat(new ClientSettings(options("url", "127.0.0.1:9092")).tlsWarning())
                .isEmpty();
        assertThat(new ClientSettings(options("url", "192.0.2.1:9092", "properties.security.protocol", "SSL"))
                        .tlsWarning())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1, 1,, 1", "2, 1,, 2", "5, 1,, 3", "5, 4,, 4", "2, 3,, 3", "5, 1, 2, 2"})
    void aNewTopicGetsUpToThreeReplicasUnlessSomebodyAsksForOthers(
            int brokers, String byDefault, String copynum, int expected) {
        Table table = copynum == null ? table("topic", "t") : table("topic", "t", "copynum", copynum);

        assertThat(new TopicDefaults(brokers, Map.of("default.replication.factor", byDefault))
                        .newTopic(TopicSpec.of(table.rule()))
                        .replicationFactor())
                .isEqualTo((short) expected);
    }
}
