package io.duckula.kafka;

import io.duckula.kafka.support.KafkaAdmin;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says where records replace each other, which they do only in a compacted topic. */
final class Compaction {
    /** In a format's record key, stands for a value that is made anew for each message. */
    private static final int FRESH_VALUE = -1;

    private Compaction() {}

    /** A topic whose settings this user may not read counts as not compacted, and {@link KafkaPreflight} warns of it. */
    static List<@Nullable Location> locate(
            KafkaAdmin cluster, List<Table> tables, Function<Table, @Nullable Location> recordKeys) {
        Set<String> compacted = compacted(
                cluster,
                tables.stream().flatMap(table -> topicOf(table).stream()).collect(Collectors.toSet()));
        List<@Nullable Location> locations = new ArrayList<>();
        for (Table table : tables) {
            locations.add(topicOf(table)
                    .filter(compacted::contains)
                    .map(topic -> locate(topic, table, recordKeys.apply(table)))
                    .orElse(null));
        }
        return locations;
    }

    private static Optional<String> topicOf(Table table) {
        try {
            return Optional.of(TopicSpec.of(table.rule()).topic());
        } catch (FatalException refusedByCheck) {
            return Optional.empty();
        }
    }

    /** Those of the topics that are compacted, or will be once they are created. */
    static Set<String> compacted(KafkaAdmin cluster, Set<String> topics) {
        Function<String, Optional<Map<String, String>>> settings = cluster.topicSettings(topics);
        boolean byDefault = TopicDefaults.of(cluster).compacts();
        return topics.stream()
                .filter(topic ->
                        settings.apply(topic).map(TopicDefaults::isCompacted).orElse(byDefault))
                .collect(Collectors.toSet());
    }

    private static @Nullable Location locate(String topic, Table table, @Nullable Location formatsKey) {
        String area = "the compacted topic " + topic;
        if (formatsKey != null) {
            return formatsKey.key().contains(FRESH_VALUE)
                    ? null
                    : Location.of(
                            area
                                    + (formatsKey.area().isEmpty()
                                            ? ""
                                            : ", under the format's record keys for " + formatsKey.area()),
                            formatsKey.key());
        }
        try {
            return Location.of(
                    area + ", under the record keys for " + table.qualifiedName(), new SplitKey(table).columns());
        } catch (FatalException refusedByCheck) {
            return null;
        }
    }
}
