package io.duckula.kafka;

import io.duckula.kafka.support.ClientSettings;
import io.duckula.kafka.support.Cluster;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.change.Table;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;

/** What {@code check} reports about a cluster and the topics of a job's tables. It changes nothing. */
final class Preflight {
    /** By message, since the tables of one rule would each repeat what is wrong with it. */
    private final Map<String, Finding> findings = new LinkedHashMap<>();

    private final Map<String, Destination> destinations = new LinkedHashMap<>();

    /** For each topic, a table whose rows share record keys, if there is one. */
    private final Map<String, String> sharingKeys = new HashMap<>();

    private Preflight() {}

    static List<Finding> findings(Options options, List<Table> tables) {
        Preflight preflight = new Preflight();
        tables.forEach(table -> preflight.attempt(() -> preflight.checkTable(table)));
        preflight.attempt(() -> preflight.checkCluster(new ClientSettings(options)));
        return List.copyOf(preflight.findings.values());
    }

    private void add(Finding finding) {
        findings.putIfAbsent(finding.message(), finding);
    }

    private void attempt(Runnable check) {
        try {
            check.run();
        } catch (DuckulaException e) {
            add(Finding.error(e));
        }
    }

    private void checkTable(Table table) {
        Destination destination = Destination.of(table.rule());
        destinations.putIfAbsent(destination.topic(), destination);
        SplitKey splitKey = new SplitKey(table);
        if (splitKey.isEmpty()) {
            add(Finding.warning(
                    table.qualifiedName()
                            + " has no key, so all its changes share one record key and go to partition 0.",
                    "Give the table a primary key, or the rule a splitkey."));
        }
        if (!splitKey.isUnique()) {
            sharingKeys.putIfAbsent(destination.topic(), table.qualifiedName());
        }
    }

    private void checkCluster(ClientSettings settings) {
        try (Cluster cluster = Cluster.connect(settings)) {
            List<Node> nodes = cluster.nodes();
            add(Finding.ok("Kafka at " + settings.brokers() + " answers; brokers: " + nodes.size() + "."));
            for (Destination destination : destinations.values()) {
                try {
                    cluster.describe(destination.topic())
                            .ifPresentOrElse(
                                    topic -> checkTopic(
                                            topic, cluster.settings(ConfigResource.Type.TOPIC, topic.name())),
                                    () -> add(missingTopic(destination, cluster, nodes)));
                } catch (FatalException e) {
                    add(Finding.error(e));
                }
            }
        }
    }

    private static Finding missingTopic(Destination destination, Cluster cluster, List<Node> nodes) {
        String missing = "The topic " + destination.topic() + " does not exist";
        if (destination.replicas().filter(replicas -> replicas > nodes.size()).isPresent()) {
            return Finding.error(
                    missing + ", and its copynum is above the number of brokers.", "Lower the rule's copynum.");
        }
        if (destination.creates()) {
            return Finding.ok(missing + "; the job will create it.");
        }
        String cure = "Create it, or give the rule the items partitions and copynum so that duckula does.";
        String autoCreates = cluster.settings(
                        ConfigResource.Type.BROKER, nodes.get(0).idString())
                .get("auto.create.topics.enable");
        return "false".equals(autoCreates)
                ? Finding.error(missing + ", and the broker does not create topics on first use.", cure)
                : Finding.warning(missing + ", and is left to the broker to create with its defaults.", cure);
    }

    private void checkTopic(TopicDescription topic, Map<String, String> settings) {
        String subject = "The topic " + topic.name();
        add(Finding.ok(subject + " exists; partitions: " + topic.partitions().size() + "."));
        String minimum = settings.get(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG);
        add(
                minimum == null
                        ? Finding.warning(
                                subject + " has settings that this user may not read.",
                                "Allow DescribeConfigs on it to have min.insync.replicas checked.")
                        : durability(subject, topic, Integer.parseInt(minimum)));
        String table = sharingKeys.get(topic.name());
        if (table != null
                && settings.getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, "")
                        .contains(TopicConfig.CLEANUP_POLICY_COMPACT)) {
            add(Finding.warning(
                    subject + " is compacted, but rows of " + table + " share record keys, so Kafka will discard some.",
                    "Set cleanup.policy=delete, or split by the table's whole key."));
        }
    }

    private static Finding durability(String subject, TopicDescription topic, int minimum) {
        int replicas = topic.partitions().stream()
                .mapToInt(partition -> partition.replicas().size())
                .min()
                .orElse(0);
        int inSync = topic.partitions().stream()
                .mapToInt(partition -> partition.isr().size())
                .min()
                .orElse(0);
        String state = "%s has min.insync.replicas=%s, with %s of %s replicas in sync"
                .formatted(subject, minimum, inSync, replicas);
        // A broker caps the minimum at the number of replicas.
        int effective = Math.min(minimum, replicas);
        if (inSync < effective) {
            return Finding.error(state + ", so it takes no writes.", "Bring its brokers back.");
        }
        return effective < 2
                ? Finding.warning(
                        state + ", so the loss of one broker can lose acknowledged changes.",
                        "In production, use three replicas and min.insync.replicas=2.")
                : Finding.ok(state + ".");
    }
}
