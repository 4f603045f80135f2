package io.duckula.kafka;

import io.duckula.kafka.support.ClientSettings;
import io.duckula.kafka.support.KafkaAdmin;
import io.duckula.kafka.support.OptionCheck;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Index;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.receiver.ReceiverPlugin.Payload;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Registers the receiver {@code kafka}. Kafka finds its classes through the context class loader, which the host sets. */
public final class KafkaPlugin implements ReceiverPlugin {
    private final String instance;

    /** Null unless the job delivers exactly once. */
    private final @Nullable CheckpointTopic checkpoints;

    public KafkaPlugin() {
        this("", null);
    }

    private KafkaPlugin(String instance, @Nullable CheckpointTopic checkpoints) {
        this.checkpoints = checkpoints;
        this.instance = instance;
    }

    @Override
    public ReceiverPlugin forJob(List<Index> indexes, String jobsInstance) {
        return new KafkaPlugin(jobsInstance, checkpoints);
    }

    @Override
    public ReceiverPlugin exactlyOnce(String job) {
        return new KafkaPlugin(instance, new CheckpointTopic(job));
    }

    @Override
    public String name() {
        return "kafka";
    }

    @Override
    public int apiVersion() {
        return API_VERSION;
    }

    @Override
    public Payload payload() {
        return Payload.MESSAGES;
    }

    @Override
    public List<Finding> validate(Options options) {
        return OptionCheck.findings(options);
    }

    @Override
    public List<Finding> validateRule(Rule rule) {
        return Finding.faultOf(() -> TopicSpec.of(rule));
    }

    @Override
    public List<Finding> check(Options options, List<Table> tables) {
        return KafkaPreflight.findings(options, tables, instance, checkpoints);
    }

    @Override
    public List<@Nullable Location> locate(
            Options options, List<Table> tables, Function<Table, @Nullable Location> recordKeys) {
        try (KafkaAdmin cluster = KafkaAdmin.connect(new ClientSettings(options))) {
            return Compaction.locate(cluster, tables, instance, recordKeys);
        }
    }

    @Override
    public Receiver open(Options options, PluginContext context) {
        ClientSettings settings = new ClientSettings(options);
        KafkaAdmin cluster = KafkaAdmin.connect(settings);
        try {
            ExactlyOnce exact =
                    checkpoints == null ? null : ExactlyOnce.open(settings, cluster, checkpoints, context.jobName());
            return new KafkaReceiver(settings, cluster, instance, exact, context);
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }
}
