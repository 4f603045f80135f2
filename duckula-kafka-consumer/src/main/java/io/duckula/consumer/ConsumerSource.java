package io.duckula.consumer;

import static java.util.Objects.requireNonNull;

import io.duckula.common.Backoff;
import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.Source;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.request.Cause;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.kafka.support.ClientSettings;
import io.duckula.kafka.support.KafkaAdmin;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Options;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.serializer.Message;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Reads this process's share of a topic. Its checkpoint is the group's offsets, which Kafka keeps. */
public final class ConsumerSource implements Source<FetchPosition> {
    private static final Duration IDLE_WAIT = Duration.ofSeconds(1);
    private static final Duration COMMIT_LIMIT = Duration.ofSeconds(5);

    /** Values as strings take several times the room that they have in a record. */
    private static final int DECODED_BYTES_PER_BYTE = 3;

    private final ConsumerSpec spec;
    private final ClientSettings settings;
    private final boolean waitsForCommits;
    private final RecordDecoder decoder;
    private final @Nullable DeadLetters letters;
    private final JobContext context;
    private final OffsetTracker tracker = new OffsetTracker();
    private final Backoff backoff = new Backoff();
    private @Nullable StoredStart start;
    private @Nullable CompactionWatch compaction;
    private volatile @Nullable GroupMember member;

    /**
     * Connects to nothing yet.
     *
     * @param kafka the options of the middleware that has the topic
     * @param waitsForCommits false if only tasks that deliver at least once write the topic. Their transactions serve the fence,
     *     and what an aborted one holds are true changes, which are sent again in order.
     * @param letters where unreadable records go; null if one stops the job
     */
    public ConsumerSource(
            ConsumerSpec spec,
            Options kafka,
            boolean waitsForCommits,
            RecordDecoder decoder,
            @Nullable DeadLetters letters,
            JobContext context) {
        this.spec = spec;
        this.settings = new ClientSettings(kafka);
        this.waitsForCommits = waitsForCommits;
        this.decoder = decoder;
        this.letters = letters;
        this.context = context;
    }

    @Override
    public void prepare() {
        try (KafkaAdmin cluster = KafkaAdmin.connect(settings)) {
            GroupOffsets group = new GroupOffsets(cluster, spec.topic(), spec.group());
            start = StoredStart.fix(spec, decoder.zone(), group, context);
            Map<String, String> topic = cluster.topicSettings(List.of(spec.topic()))
                    .apply(spec.topic())
                    .orElse(Map.of());
            if (topic.getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, "")
                    .contains(TopicConfig.CLEANUP_POLICY_COMPACT)) {
                compaction = new CompactionWatch(spec.topic(), group.committed(), context);
            }
        }
    }

    /** It joins the group only now that the target has answered, so a process that cannot deliver takes no partition. */
    @Override
    public void run(ChangeSink<FetchPosition> sink) {
        GroupMember joining = new GroupMember(settings, waitsForCommits, requireNonNull(start), tracker, context);
        member = joining;
        joining.join();
        while (!tracker.isStopped()) {
            OffsetTracker.Fetched next = tracker.take(Duration.ZERO);
            if (next == null) {
                sink.flush();
                next = tracker.take(IDLE_WAIT);
            }
            if (next != null) {
                emit(next, sink);
            }
        }
    }

    private void emit(OffsetTracker.Fetched fetched, ChangeSink<FetchPosition> sink) {
        OffsetTracker.Stretch stretch = fetched.stretch();
        decoder.tables().fetchedAt(fetched.atNanos());
        for (ConsumerRecord<byte[], byte[]> record : fetched.records()) {
            if (compaction != null) {
                compaction.read(record);
            }
            List<Change> changes = readPatiently(record, sink);
            long bytes = (long) OffsetTracker.bytes(record) * DECODED_BYTES_PER_BYTE / Math.max(1, changes.size());
            for (Change change : changes) {
                announceDrift(change);
                sink.emit(change, (int) Math.min(bytes, Integer.MAX_VALUE));
            }
            sink.reached(new FetchPosition(stretch.number(), record.offset() + 1, record.timestamp()));
        }
        if (fetched.records().isEmpty()
                || fetched.records().get(fetched.records().size() - 1).offset() + 1 < stretch.end()) {
            sink.reached(new FetchPosition(stretch.number(), stretch.end(), stretch.timestamp()));
        }
    }

    /** Rides out an outage of the instance that tables are looked up at, or of the place for dead letters. */
    private List<Change> readPatiently(ConsumerRecord<byte[], byte[]> record, ChangeSink<FetchPosition> sink) {
        for (boolean retrying = false; ; retrying = true) {
            try {
                List<Change> changes = read(record);
                if (retrying) {
                    backoff.reset();
                    context.recovered();
                }
                return changes;
            } catch (RetriableException outage) {
                sink.flush();
                context.retrying(outage);
                if (!backoff.pause()) {
                    throw outage;
                }
            }
        }
    }

    private List<Change> read(ConsumerRecord<byte[], byte[]> record) {
        Map<String, byte[]> headers = new HashMap<>();
        for (Header header : record.headers()) {
            headers.put(header.key(), Objects.requireNonNullElse(header.value(), new byte[0]));
        }
        Message message = Message.of(record.key(), record.value(), headers);
        String position = record.topic() + "/" + record.partition() + ":" + record.offset();
        try {
            return decoder.decode(message, position);
        } catch (BadRowException unreadable) {
            park(message, position, unreadable);
            return List.of();
        }
    }

    private void park(Message message, String position, BadRowException reason) {
        if (letters == null) {
            throw stopAt(position, reason);
        }
        try {
            letters.park(message, position, reason);
            context.counter("parked").accept(1);
        } catch (BadRowException notKept) {
            throw stopAt(position, notKept);
        }
    }

    private static FatalException stopAt(String position, BadRowException reason) {
        return new FatalException(
                reason.code(),
                "Cannot read the record at " + position + ". " + reason.problem(),
                reason.cure(),
                reason);
    }

    /** A topic has DDL only if its writer's rule asks for it. */
    private void announceDrift(Change change) {
        SchemaChange ddl = change.schemaChange();
        if (ddl != null && (ddl.kind() == SchemaChange.Kind.TRUNCATE || ddl.kind() == SchemaChange.Kind.DROP)) {
            String kind = ddl.kind().name().toLowerCase(Locale.ROOT);
            context.drifted(new Cause(
                    kind,
                    List.of(TableName.of(change.table())),
                    Cause.Effect.REMOVED,
                    "A " + kind + " removed the rows of " + change.table().qualifiedName()
                            + ", and the target may still have them.",
                    "Delete them there, or run `duckula verify DUMP_ID --repair` on a dump of that table."));
        }
    }

    @Override
    public void stop() {
        tracker.stop();
        backoff.stop();
    }

    @Override
    public void checkpoint(FetchPosition acknowledged) {
        tracker.acknowledge(acknowledged);
        if (!tracker.awaitCommitted(COMMIT_LIMIT)) {
            throw new RetriableException(
                    ConsumerCodes.COMMIT,
                    "Cannot commit the offsets of the group " + spec.group() + " to Kafka at " + settings.brokers()
                            + ".",
                    "Check that the brokers are up.");
        }
    }

    @Override
    public Progress progress(@Nullable FetchPosition acknowledged) {
        String position = tracker.position().entrySet().stream()
                .map(offset -> offset.getKey() + ":" + offset.getValue())
                .collect(Collectors.joining(","));
        if (position.isEmpty()) {
            return new Progress(null, null);
        }
        GroupMember joined = member;
        return new Progress(position, joined == null || joined.isRetrying() ? null : tracker.lagMillis(acknowledged));
    }

    @Override
    public void close() {
        if (member != null) {
            member.close();
        }
    }
}
