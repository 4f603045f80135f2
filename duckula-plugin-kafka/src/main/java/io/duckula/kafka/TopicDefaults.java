package io.duckula.kafka;

import io.duckula.kafka.support.KafkaAdmin;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.TopicConfig;

/**
 * What a cluster gives a new topic.
 *
 * @param brokers how many are up
 * @param settings those of one broker; empty if this user may not read them
 */
record TopicDefaults(int brokers, Map<String, String> settings) {
    private static final int REPLICAS = 3;
    private static final String AUTO_CREATE = "auto.create.topics.enable";

    static TopicDefaults of(KafkaAdmin cluster) {
        List<Node> nodes = cluster.nodes();
        return new TopicDefaults(nodes.size(), cluster.brokerSettings(nodes.get(0)));
    }

    /** Whether a topic with these settings keeps only the last record of each key. */
    static boolean isCompacted(Map<String, String> topicSettings) {
        return topicSettings
                .getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, "")
                .contains(TopicConfig.CLEANUP_POLICY_COMPACT);
    }

    boolean compacts() {
        return settings.getOrDefault("log.cleanup.policy", "").contains(TopicConfig.CLEANUP_POLICY_COMPACT);
    }

    /** Whether the broker is known to create a topic on its first use. */
    boolean autoCreates() {
        return "true".equals(settings.get(AUTO_CREATE));
    }

    /** Whether the broker is known not to. */
    boolean neverCreates() {
        return "false".equals(settings.get(AUTO_CREATE));
    }

    /** The topic as its rule asks for it. Without a copynum it gets enough replicas to outlive a broker, if there are several. */
    NewTopic newTopic(TopicSpec destination) {
        int replicas = Math.max(
                Math.min(REPLICAS, brokers),
                number("default.replication.factor").orElse(1));
        return new NewTopic(
                destination.topic(),
                destination.partitions().or(() -> number("num.partitions")),
                Optional.of(destination.replicas().orElse((short) replicas)));
    }

    private Optional<Integer> number(String name) {
        return Optional.ofNullable(settings.get(name)).map(Integer::valueOf);
    }
}
