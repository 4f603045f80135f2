package io.duckula.kafka.support;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.tls.TlsMode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;

/** The properties of a middleware's Kafka clients: duckula's defaults, overridden by what the user may override. */
public final class ClientSettings {
    /** What a consumer uses whatever the middleware's properties say. */
    static final Map<String, String> FIXED_FOR_CONSUMERS = Map.of(
            ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false",
            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none",
            ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
            ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false",
            ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");

    /** With the probe before it, an unreachable cluster is reported within ten seconds. */
    private static final int ADMIN_TIMEOUT_MILLIS = 8_000;

    private static final long REQUEST_TIMEOUT_MILLIS = 15_000;
    private static final long RETRY_MILLIS = 10_000;

    /** Lets a backlog travel in few, large requests, which costs both ends far less. A job without one does not wait. */
    private static final long LINGER_MILLIS = 10;

    /** Far above a broker's usual limit, so that the broker decides what is too large, yet within a 256 MB heap. */
    private static final long LARGEST_RECORD = 64 << 20;

    private final Brokers brokers;
    private final Security security;
    private final boolean fences;
    private final Map<String, String> given;

    /** Throws {@link FatalException} for the first error in the options. */
    public ClientSettings(Options options) {
        for (Finding finding : OptionCheck.findings(options)) {
            if (finding.isError()) {
                throw finding.toException();
            }
        }
        brokers = Brokers.parse(options.get("url"));
        security = new Security(options);
        fences = options.flag("fence", true);
        given = new HashMap<>(security.properties());
        given.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, brokers.toString());
        given.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, "false");
        given.putAll(options.section("properties"));
    }

    public Brokers brokers() {
        return brokers;
    }

    /** Whether the broker is to refuse the writes of a job's former owners. */
    public boolean fences() {
        return fences;
    }

    /** Whether the user has chosen how long records wait for others. */
    public boolean setsLinger() {
        return given.containsKey(ProducerConfig.LINGER_MS_CONFIG);
    }

    /** What {@code check} says of the connection, if it is plain. The client verifies every certificate. */
    public Optional<Finding> tlsWarning() {
        return isEncrypted() ? Optional.empty() : TlsMode.DISABLED.warning("Kafka at " + brokers, brokers.hosts());
    }

    boolean isEncrypted() {
        return security.isEncrypted();
    }

    Map<String, Object> admin() {
        Map<String, Object> properties = new HashMap<>(given);
        properties.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, ADMIN_TIMEOUT_MILLIS);
        properties.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, ADMIN_TIMEOUT_MILLIS);
        return properties;
    }

    public Map<String, Object> producer(String jobName) {
        NativeLz4.load();
        long requestTimeout = number(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, REQUEST_TIMEOUT_MILLIS);
        long deliveryTimeout = requestTimeout + number(ProducerConfig.LINGER_MS_CONFIG, LINGER_MILLIS) + RETRY_MILLIS;
        long largestRecord = number(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, LARGEST_RECORD);

        Map<String, Object> properties = new HashMap<>();
        properties.put(ProducerConfig.CLIENT_ID_CONFIG, clientId(jobName));
        properties.put(ProducerConfig.ACKS_CONFIG, "all");
        properties.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
        properties.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        properties.put(ProducerConfig.LINGER_MS_CONFIG, LINGER_MILLIS);
        properties.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10);
        properties.put(ProducerConfig.SEND_BUFFER_CONFIG, -1);
        properties.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, (int) LARGEST_RECORD);
        properties.put(ProducerConfig.BUFFER_MEMORY_CONFIG, Math.max(LARGEST_RECORD, largestRecord));
        // The producer gives up early because the host retries for ever, and shows the outage while it does.
        properties.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, (int) REQUEST_TIMEOUT_MILLIS);
        properties.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, (int) Math.min(deliveryTimeout, Integer.MAX_VALUE));
        properties.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, RETRY_MILLIS);
        properties.putAll(given);
        return properties;
    }

    /**
     * The user may tune how a consumer fetches, but not what keeps it from losing a record.
     *
     * @param waitsForCommits false if the records of open and aborted transactions are as good as any
     */
    public Map<String, Object> consumer(String jobName, String group, boolean waitsForCommits) {
        NativeLz4.load();
        Map<String, Object> properties = new HashMap<>();
        properties.put(ConsumerConfig.CLIENT_ID_CONFIG, clientId(jobName));
        // A killed process's partitions wait this long for their new owner.
        properties.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000);
        properties.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1_000);
        // Fetch limits count compressed bytes, so the number of records bounds what one poll unpacks.
        properties.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 4 << 20);
        properties.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 64);
        properties.put(ConsumerConfig.METADATA_MAX_AGE_CONFIG, 30_000);
        properties.putAll(given);
        properties.putAll(FIXED_FOR_CONSUMERS);
        if (!waitsForCommits) {
            properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_uncommitted");
        }
        properties.put(ConsumerConfig.GROUP_ID_CONFIG, group);
        return properties;
    }

    private static String clientId(String jobName) {
        return "duckula-" + jobName.replaceAll("[^\\w.-]", "-");
    }

    /** The value that the user has given to a property. */
    public long number(String property, long fallback) {
        String value = given.get(property);
        return value == null ? fallback : Long.parseLong(value.trim());
    }
}
