package io.duckula.kafka.support;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** A short-lived administrative connection. Every call is bounded in time and fails with a {@link DuckulaException}. */
public final class KafkaAdmin implements AutoCloseable {
    private static final int LEADER_ATTEMPTS = 100;
    private static final Duration LEADER_PAUSE = Duration.ofMillis(50);

    private final Admin admin;
    private final KafkaFailures failures;

    private KafkaAdmin(ClientSettings settings) {
        failures = new KafkaFailures(settings.brokers());
        try {
            admin = Admin.create(settings.admin());
        } catch (KafkaException e) {
            throw failures.ofSettings(e);
        }
    }

    /** Returns once a broker has accepted the login and answered at the address that it advertises. */
    public static KafkaAdmin connect(ClientSettings settings) {
        settings.brokers().probe(settings.isEncrypted());
        KafkaAdmin cluster = new KafkaAdmin(settings);
        try {
            cluster.nodes();
            return cluster;
        } catch (DuckulaException e) {
            cluster.close();
            throw e;
        }
    }

    public List<Node> nodes() {
        return List.copyOf(await("reach a broker", admin.describeCluster().nodes()));
    }

    /** Empty if the topic does not exist. Asking never creates it. */
    public Optional<TopicDescription> describe(String topic) {
        return describe(List.of(topic)).apply(topic);
    }

    /** Asks about these topics together. The function answers, or fails, for one of them as {@link #describe(String)} does. */
    public Function<String, Optional<TopicDescription>> describe(Collection<String> topics) {
        Map<String, KafkaFuture<TopicDescription>> answers =
                admin.describeTopics(topics).topicNameValues();
        return topic -> awaitUnless(
                UnknownTopicOrPartitionException.class,
                "describe the topic " + topic,
                requireNonNull(answers.get(topic)));
    }

    /**
     * Asks for the settings of these topics together. For one of them the function gives nothing if it does not exist, and an
     * empty map if this user may not read them.
     */
    public Function<String, Optional<Map<String, String>>> topicSettings(Collection<String> topics) {
        Map<ConfigResource, KafkaFuture<Config>> answers = admin.describeConfigs(
                        topics.stream().map(KafkaAdmin::resource).toList())
                .values();
        return topic -> settings(topic, requireNonNull(answers.get(resource(topic))));
    }

    private static ConfigResource resource(String topic) {
        return new ConfigResource(ConfigResource.Type.TOPIC, topic);
    }

    /** The settings of one of the brokers; empty if this user may not read them. */
    public Map<String, String> brokerSettings(Node node) {
        ConfigResource broker = new ConfigResource(ConfigResource.Type.BROKER, node.idString());
        return settings(
                        "the broker " + node.id(),
                        requireNonNull(
                                admin.describeConfigs(List.of(broker)).values().get(broker)))
                .orElse(Map.of());
    }

    private Optional<Map<String, String>> settings(String name, KafkaFuture<Config> answer) {
        try {
            return awaitUnless(UnknownTopicOrPartitionException.class, "read the settings of " + name, answer)
                    .map(config -> config.entries().stream()
                            .filter(entry -> entry.value() != null)
                            .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value)));
        } catch (FatalException e) {
            if (e.getCause() instanceof AuthorizationException) {
                return Optional.of(Map.of());
            }
            throw e;
        }
    }

    /** Returns once the topic takes records, also if somebody else has just created it. */
    public void create(NewTopic topic) {
        awaitUnless(
                TopicExistsException.class,
                "create the topic " + topic.name(),
                admin.createTopics(List.of(topic)).all());
        awaitLeaders(topic.name());
    }

    /** Fails as {@link #create} would, but creates nothing. */
    public void validate(NewTopic topic) {
        awaitUnless(
                TopicExistsException.class,
                "create the topic " + topic.name(),
                admin.createTopics(List.of(topic), new CreateTopicsOptions().validateOnly(true))
                        .all());
    }

    /**
     * A topic is announced before its partitions take records. A leader that refuses a producer's first request and accepts
     * the second may then refuse the first until it expires, which would hold the job up for as long.
     */
    private void awaitLeaders(String topic) {
        for (int attempt = 0; attempt < LEADER_ATTEMPTS && !leadersAnswer(topic); attempt++) {
            LockSupport.parkNanos(LEADER_PAUSE.toNanos());
        }
    }

    private boolean leadersAnswer(String topic) {
        Map<TopicPartition, OffsetSpec> ends = describe(topic).stream()
                .flatMap(description -> description.partitions().stream())
                .collect(Collectors.toMap(
                        partition -> new TopicPartition(topic, partition.partition()), unused -> OffsetSpec.latest()));
        return !ends.isEmpty()
                && awaitUnless(
                                UnknownTopicOrPartitionException.class,
                                "reach the leaders of the topic " + topic,
                                admin.listOffsets(ends).all())
                        .isPresent();
    }

    /** Makes any other request; {@code action} completes "cannot". */
    public <T> T request(String action, Function<Admin, KafkaFuture<T>> request) {
        return await(action, request.apply(admin));
    }

    private <T> Optional<T> awaitUnless(
            Class<? extends KafkaException> expected, String action, KafkaFuture<T> future) {
        try {
            return Optional.ofNullable(await(action, future));
        } catch (DuckulaException e) {
            if (expected.isInstance(e.getCause())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private <T> T await(String action, KafkaFuture<T> future) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw failures.of(action, Objects.requireNonNullElse(e.getCause(), e));
        } catch (InterruptedException e) {
            // Its constructor sets the thread's interrupt flag again.
            throw failures.of(action, new InterruptException(e));
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
