package io.duckula.kafka;

import io.duckula.kafka.support.HeaderNames;
import io.duckula.plugin.PluginContext;

/** Keeps a row's changes in one partition when a topic is given more, since readers would otherwise get its newer changes first. */
final class PartitionCounts {
    private PartitionCounts() {}

    /** The count that the job has used so far, unless its rule asks for the present one or the topic has fewer by now. */
    static int toHashOver(TopicSpec topic, int present, PluginContext context) {
        String note = "kafka-partitions:" + topic.topic();
        String noted = context.recall(note);
        int former = noted == null ? present : Integer.parseInt(noted);
        if (former < present && topic.partitions().orElse(0) != present) {
            context.warn(
                    "kafka-partitions:" + topic.topic(),
                    "The topic %s went from %s to %s partitions. The job keeps to the first %2$s, so that each row's changes stay in order."
                            .formatted(topic.topic(), former, present),
                    "To use them all, let its readers catch up, and give the rule the item 'partitions':'" + present
                            + "'.");
            return former;
        }
        if (former != present) {
            context.drifted(
                    "repartitioned",
                    "The rows of the topic %s went from %s to %s partitions, so a row's newer changes may be read before its older ones."
                            .formatted(topic.topic(), former, present),
                    "Have other readers than duckula's consumers compare the header " + HeaderNames.VERSION
                            + ", or read the older records first.");
        }
        if (noted == null || former != present) {
            context.remember(note, Integer.toString(present));
        }
        return present;
    }
}
