package io.duckula.engine;

import static io.duckula.engine.JobRig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.duckula.common.deadletter.DeadLetter;
import io.duckula.common.job.JobProcess;
import io.duckula.common.job.JobState;
import io.duckula.common.job.JobStatus;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.receiver.TargetKind;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Consumers on a real broker, of a topic with two partitions in which a row's id picks the partition. */
@Timeout(180)
class ConsumerIT {
    private static final SpecKey CONSUMER = new SpecKey(Kind.CONSUMER, "c");
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(4);

    private final String topic = SharedServers.uniqueName("changes");
    private JobRig rig;
    private Admin admin;
    private KafkaProducer<byte[], byte[]> producer;

    @BeforeEach
    void createTopic(@TempDir Path data) throws Exception {
        String brokers = SharedServers.kafka().address();
        admin = Admin.create(Map.of("bootstrap.servers", brokers, "enable.metrics.push", false));
        admin.createTopics(List.of(new NewTopic(topic, 2, (short) 1))).all().get();
        producer = producer(Map.of());
        rig = new JobRig(data, TargetKind.VERSIONED);
        rig.apply("{kind: middleware, id: bus, type: kafka, url: '%s', properties: {max.poll.interval.ms: %s}}"
                .formatted(brokers, POLL_INTERVAL.toMillis()));
        declare("serializer: json");
    }

    @AfterEach
    void disconnect() {
        if (rig != null) {
            rig.close();
            producer.close();
            admin.close();
        }
    }

    @Test
    void commitsOnlyWhatIsAcknowledgedAndOutlastsABlockedTarget() throws Exception {
        ProducerRecord<byte[], byte[]> versioned = record(0, "a");
        versioned.headers().add("duckula.version", "77".getBytes(UTF_8));
        producer.send(versioned).get();
        send(2, "b");
        producer.send(new ProducerRecord<>(topic, 0, null, line("other", 4, "x")))
                .get();
        rig.start(CONSUMER);
        eventually(() -> assertThat(committed()).containsEntry(0, 3L));
        assertThat(rig.target.received)
                .extracting(Change::version, change -> change.origin().position())
                .containsExactly(tuple(77L, topic + "/0:0"), tuple(Change.NO_VERSION, topic + "/0:1"));
        assertThat(rig.target.received.get(1).table())
                .isSameAs(rig.target.received.get(0).table());
        assertThat(rig.target.received.get(0).table().rule().item("other")).isEqualTo("mine");

        rig.target.hold();
        String large = "x".repeat(100_000);
        for (int id = 10; id < 210; id += 2) {
            send(id, large);
        }
        eventually(() -> assertThat(rig.status(CONSUMER).lagMs()).isGreaterThan(POLL_INTERVAL.toMillis() + 1000));
        eventually(() -> assertThat(rig.status(CONSUMER).counts()).containsEntry("lagRecords", 100L));
        assertThat(committed()).containsEntry(0, 3L);

        rig.target.release();
        eventually(() -> assertThat(rig.status(CONSUMER))
                .extracting(JobStatus::position, JobStatus::lagMs)
                .containsExactly("0:103,1:0", 0L));
        assertThat(rig.target.received.size()).isEqualTo(102);
        assertThat(rig.target.opened).hasValue(1);
    }

    @Test
    void processesShareTheWorkAndABlockedOneLeavesNothingOldBehind() throws Exception {
        rig.target.hold();
        send(0, "old");
        send(1, "old");
        rig.start(CONSUMER);
        eventually(() -> assertThat(rig.target.holdsAny()).isTrue());
        send(0, "new");
        send(1, "new");

        MapTarget second = new MapTarget(TargetKind.VERSIONED, rig.target.rows);
        JobRig.Running other = rig.start(CONSUMER, second);
        eventually(() -> assertThat(second.column("note")).containsValue("new"));
        eventually(() -> assertThat(rig.target.opened).hasValueGreaterThan(1));
        rig.target.release();
        eventually(() -> assertThat(rig.status(CONSUMER).processes())
                .extracting(JobProcess::position)
                .containsExactlyInAnyOrder("0:2", "1:2"));
        assertThat(rig.target.column("note")).isEqualTo(Map.of("0", "new", "1", "new"));
        assertThat(rig.status(CONSUMER).standbys()).isEmpty();

        int before = second.received.size() + rig.target.received.size();
        other.stop();
        send(2, "last");
        send(3, "last");
        eventually(() -> assertThat(rig.status(CONSUMER))
                .extracting(JobStatus::state, JobStatus::position)
                .containsExactly(JobState.RUNNING, "0:3,1:3"));
        assertThat(second.received.size() + rig.target.received.size()).isEqualTo(before + 2);
    }

    @Test
    void appliesEachStartPositionOnce() throws Exception {
        send(0, "skipped");
        declare("serializer: json, from: latest");
        runUntil("0:1,1:0");
        Instant time = Instant.now().plusSeconds(3600);
        send(2, "while stopped");
        producer.send(new ProducerRecord<>(topic, 0, time.toEpochMilli(), null, line("orders", 4, "late")))
                .get();
        runUntil("0:3,1:0");
        assertThat(taken()).containsExactly("2", "4");

        declare("serializer: json, from: 1");
        rerun(2);
        assertThat(taken()).containsExactly("2", "4");
        send(1, "next");
        runUntil("0:3,1:1");
        assertThat(taken()).containsExactly("1");

        declare("serializer: json, from: '" + time + "'");
        rerun(1);
        assertThat(taken()).containsExactly("4");
    }

    @Test
    void stopsAtAGapUntilItIsGivenANewStart() throws Exception {
        send(0, "a");
        runUntil("0:1,1:0");
        for (int id = 2; id <= 6; id += 2) {
            send(id, "b");
        }
        admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(3)))
                .all()
                .get();

        String gap = "offsets 1 to 2 of partition 0 of the topic " + topic + " were deleted";
        assertThat(rig.check(CONSUMER))
                .anyMatch(found -> found.severity() == Finding.Severity.ERROR
                        && found.message().contains(gap));
        assertThatThrownBy(() -> rig.run(CONSUMER))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining(gap);
        assertThat(committed()).containsEntry(0, 1L);

        declare("serializer: json, from: earliest");
        runUntil("0:4,1:0");
        assertThat(taken()).containsExactly("0", "6");
        assertThat(rig.status(CONSUMER).warnings()).singleElement().asString().contains("partition 0 from 1 to 3");
        assertThat(rig.check(CONSUMER)).noneMatch(found -> found.severity() == Finding.Severity.ERROR);
    }

    @Test
    void passesOverAbortedRecords() throws Exception {
        try (KafkaProducer<byte[], byte[]> transactional = producer(Map.of("transactional.id", topic))) {
            transactional.initTransactions();
            transactional.beginTransaction();
            transactional.send(record(0, "committed")).get();
            transactional.commitTransaction();
            transactional.beginTransaction();
            transactional.send(record(2, "aborted")).get();
            transactional.abortTransaction();
        }
        runUntil("0:4,1:0");
        assertThat(taken()).containsExactly("0");
    }

    @Test
    void anUnreadableRecordStopsTheJobOrIsParkedOnceAndReplayed() throws Exception {
        send(0, "a");
        // An update without its old image, as duckula 2 wrote it.
        byte[] original = HexFormat.of()
                .parseHex("0a016412017418022203753a3728023202696432016e3a02030f4a070a0269641201364a060a016e1201785864");
        ProducerRecord<byte[], byte[]> foreign = new ProducerRecord<>(topic, 0, "6|d|t".getBytes(UTF_8), original);
        foreign.headers().add("duckula.version", "77".getBytes(UTF_8));
        producer.send(foreign).get();
        send(2, "b");
        assertThatThrownBy(() -> rig.run(CONSUMER)).hasMessageContaining("Cannot read the record at " + topic + "/0:1");
        assertThat(committed()).containsEntry(0, 1L);

        declare("serializer: json, onBadRow: deadLetter");
        runUntil("0:3,1:0");
        taken();
        declare("serializer: json, onBadRow: deadLetter, from: earliest");
        rerun(2);
        assertThat(rig.letters(CONSUMER))
                .extracting(DeadLetter::key, DeadLetter::position)
                .containsExactly(tuple("6|d|t", topic + "/0:1"));
        assertThat(rig.status(CONSUMER).counts())
                .containsEntry("deadLetters", 1L)
                .containsEntry("parked", 1L);
        assertThat(rig.replay(CONSUMER)).singleElement().asString().contains("cannot be read as json");

        declare("serializer: protobuff3");
        assertThat(rig.replay(CONSUMER)).singleElement().asString().startsWith("replayed ");
        assertThat(rig.letters(CONSUMER)).isEmpty();
        assertThat(rig.target.rows.get("6").text(1)).isEqualTo("x");
    }

    @Test
    void refusesSpecsThatCannotWork() {
        assertThatThrownBy(() -> declare("from: yesterday")).hasMessageContaining("'yesterday' is not understood");
        assertThatThrownBy(() -> declare("serializer: pb3ide")).hasMessageContaining("need an instance");
        assertThatThrownBy(() -> declare("onBadRow: skip")).hasMessageContaining("deadLetter");
        assertThatThrownBy(() ->
                        rig.apply("{kind: consumer, id: c, source: map, topic: t, middleware: map, rules: 'a`b`{}'}"))
                .hasMessageContaining("not a Kafka cluster");
        assertThatThrownBy(
                        () -> rig.apply(
                                "{kind: consumer, id: c, source: bus, topic: t, middleware: bus, rules: \"a`b`{'topic':'t'}\"}"))
                .hasMessageContaining("would never end");
    }

    private void declare(String members) {
        rig.apply(
                "{kind: consumer, id: c, source: bus, topic: %1$s, group: %1$s, middleware: map, rules: \"shop|d`orders|t`{'other':'mine'}\", %2$s}"
                        .formatted(topic, members));
    }

    private void runUntil(String position) {
        JobRig.Running running = rig.start(CONSUMER);
        eventually(() -> assertThat(rig.status(CONSUMER))
                .extracting(JobStatus::state, JobStatus::position)
                .containsExactly(JobState.RUNNING, position));
        running.stop();
    }

    /** Runs until so many changes have arrived. */
    private void rerun(int changes) {
        JobRig.Running running = rig.start(CONSUMER);
        eventually(() -> assertThat(rig.target.received).hasSizeGreaterThanOrEqualTo(changes));
        running.stop();
    }

    /** The ids that arrived since the last call. */
    private List<String> taken() {
        List<String> ids =
                rig.target.received.stream().map(change -> change.row().text(0)).toList();
        rig.target.received.clear();
        return ids;
    }

    private Map<Integer, Long> committed() throws Exception {
        return admin.listConsumerGroupOffsets(topic).partitionsToOffsetAndMetadata().get().entrySet().stream()
                .collect(Collectors.toMap(
                        entry -> entry.getKey().partition(),
                        entry -> entry.getValue().offset()));
    }

    private void send(int id, String note) throws Exception {
        producer.send(record(id, note)).get();
    }

    private ProducerRecord<byte[], byte[]> record(int id, String note) {
        return new ProducerRecord<>(topic, id % 2, null, line("orders", id, note));
    }

    private static byte[] line(String table, int id, String note) {
        return """
                {"op":"insert","db":"shop","table":"%s","key":["id"],"before":null,"after":{"id":%s,"note":"%s"},\
                "time":"2024-02-29T01:02:03Z","position":"p"}""".formatted(table, id, note).getBytes(UTF_8);
    }

    private static KafkaProducer<byte[], byte[]> producer(Map<String, Object> more) {
        Map<String, Object> properties = new HashMap<>(more);
        properties.putAll(Map.of(
                "bootstrap.servers", SharedServers.kafka().address(), "enable.metrics.push", false, "linger.ms", 0));
        return new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
    }
}
