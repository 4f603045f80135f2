package io.duckula.consumer;

import io.duckula.kafka.support.KafkaAdmin;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.jspecify.annotations.Nullable;

/** The offsets of one topic and one group, by partition, as seen from outside the group. */
final class GroupOffsets {
    /** The cure of a gap, which only an operator may pass. */
    static final String GAP_CURE =
            "Give the consumer a new `from`, such as earliest or a time, which is applied once; then load the target"
                    + " again, with a dump or `duckula resync consumer ID`.";

    private final KafkaAdmin cluster;
    private final String topic;
    private final String group;
    private final List<TopicPartition> partitions;
    private final @Nullable String topicId;

    /** Throws {@link RetriableException} if the topic does not exist. */
    GroupOffsets(KafkaAdmin cluster, String topic, String group) {
        this.cluster = cluster;
        this.topic = topic;
        this.group = group;
        TopicDescription description = describe(cluster, topic);
        this.topicId = idOf(description);
        this.partitions = description.partitions().stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
    }

    /** Throws {@link RetriableException} if the topic does not exist. */
    static TopicDescription describe(KafkaAdmin cluster, String topic) {
        return cluster.describe(topic)
                .orElseThrow(() -> new RetriableException(
                        ConsumerCodes.NO_TOPIC,
                        "The Kafka topic " + topic + " does not exist.",
                        "Create it, run the task that writes it, or correct the consumer's topic."));
    }

    /** What tells a topic from an earlier one of its name; null before Kafka 2.8. */
    static @Nullable String idOf(TopicDescription topic) {
        return topic.topicId() == null || topic.topicId().equals(Uuid.ZERO_UUID)
                ? null
                : topic.topicId().toString();
    }

    @Nullable
    String topicId() {
        return topicId;
    }

    /** Words the problem that a partition, which holds {@code first} up to {@code end}, lacks the offset to be read next. */
    static String gap(String topic, int partition, long wanted, long first, long end) {
        String where = "partition " + partition + " of the topic " + topic;
        return wanted < first
                ? "The records at offsets %s to %s of %s were deleted before this consumer had delivered them."
                        .formatted(wanted, first - 1, where)
                : "This consumer is at offset %s of %s, which ends at %s: the topic was truncated or created anew."
                        .formatted(wanted, where, end);
    }

    /** The end of each partition, with the records of open transactions, which a consumer may have read. */
    Map<Integer, Long> ends() {
        return list(OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    }

    Map<Integer, Long> resolve(StartPosition position) {
        if (position instanceof StartPosition.Edge) {
            return list(position == StartPosition.Edge.EARLIEST ? OffsetSpec.earliest() : OffsetSpec.latest());
        }
        // The ends come first, so that a record that is written meanwhile is not passed over.
        Map<Integer, Long> offsets = list(OffsetSpec.latest());
        if (position instanceof StartPosition.Time at) {
            list(OffsetSpec.forTimestamp(at.time().toEpochMilli()))
                    .forEach((partition, found) ->
                            offsets.merge(partition, found, (end, first) -> first < 0 ? end : first));
        } else if (position instanceof StartPosition.Offset at) {
            list(OffsetSpec.earliest())
                    .forEach((partition, first) -> offsets.merge(partition, Math.max(first, at.offset()), Math::min));
        }
        return offsets;
    }

    /** Without the partitions for which the group has no offset. */
    Map<Integer, Long> committed() {
        Map<Integer, Long> offsets = new TreeMap<>();
        cluster.request(
                        "read the offsets of the group " + group,
                        admin -> admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .forEach((partition, committed) -> {
                    if (committed != null && partitions.contains(partition)) {
                        offsets.put(partition.partition(), committed.offset());
                    }
                });
        return offsets;
    }

    /** Kafka allows this only while the group has no member, so it never pulls a partition from under one. */
    void commit(Map<Integer, Long> offsets) {
        try {
            cluster.request(
                    "set the offsets of the group " + group,
                    admin -> admin.alterConsumerGroupOffsets(group, toCommits(topic, offsets))
                            .all());
        } catch (FatalException refused) {
            if (refused.getCause() instanceof UnknownMemberIdException
                    || refused.getCause() instanceof GroupNotEmptyException) {
                throw new RetriableException(
                        ConsumerCodes.GROUP_ACTIVE,
                        "The consumer's `from` cannot be applied while the group " + group + " has members.",
                        "Wait for them to leave, stop them, or give the consumer a group of its own.",
                        refused);
            }
            throw refused;
        }
    }

    static Map<TopicPartition, OffsetAndMetadata> toCommits(String topic, Map<Integer, Long> offsets) {
        Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
        offsets.forEach((partition, offset) ->
                commits.put(new TopicPartition(topic, partition), new OffsetAndMetadata(offset)));
        return commits;
    }

    private Map<Integer, Long> list(OffsetSpec which) {
        return list(which, IsolationLevel.READ_COMMITTED);
    }

    private Map<Integer, Long> list(OffsetSpec which, IsolationLevel isolation) {
        Map<TopicPartition, OffsetSpec> request =
                partitions.stream().collect(Collectors.toMap(each -> each, each -> which));
        Map<Integer, Long> offsets = new TreeMap<>();
        cluster.request(
                        "read the offsets of the topic " + topic,
                        admin -> admin.listOffsets(request, new ListOffsetsOptions(isolation))
                                .all())
                .forEach((partition, found) -> offsets.put(partition.partition(), found.offset()));
        return offsets;
    }
}
