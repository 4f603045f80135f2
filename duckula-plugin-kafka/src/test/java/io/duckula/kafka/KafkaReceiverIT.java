package io.duckula.kafka;

import static io.duckula.kafka.Fixtures.consume;
import static io.duckula.kafka.Fixtures.insert;
import static io.duckula.kafka.Fixtures.options;
import static io.duckula.kafka.Fixtures.table;
import static io.duckula.kafka.Fixtures.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.serializer.Message;
import io.duckula.sandbox.KafkaServer;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.testkit.TestBatch;
import io.duckula.testkit.TestContext;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class KafkaReceiverIT {
    private final KafkaServer kafka = SharedServers.kafka();
    private final String topic = SharedServers.uniqueName("topic");
    private final TestContext context = new TestContext();
    private final Receiver receiver = new KafkaPlugin().open(options("url", kafka.address()), context);

    @AfterEach
    void closeReceiver() {
        receiver.close();
    }

    @Test
    void recordsHaveTheOriginalsKeyAndPartitionAndAVersion() throws Exception {
        Table table = table("topic", topic, "partitions", "12", "copynum", "1");
        Message ownKey = Message.of("own".getBytes(UTF_8), null, Map.of("h", "v".getBytes(UTF_8)));
        TestBatch batch = new TestBatch()
                .add(insert(table, 6, Long.MAX_VALUE), text("six"))
                .add(insert(table, 8, 1))
                .add(insert(table, -7, Change.NO_VERSION), text("seven"), ownKey);

        assertThat(batch.sendTo(receiver).failures()).isEmpty();
        assertThat(consume(kafka, topic))
                .extracting(
                        ConsumerRecord::partition, ConsumerRecord::key, ConsumerRecord::value, KafkaReceiverIT::headers)
                .containsExactlyInAnyOrder(
                        tuple(6, "6|d|t", "six", List.of("duckula.version=9223372036854775807")),
                        tuple(7, "-7|d|t", "seven", List.of()),
                        tuple(7, "own", null, List.of("h=v")));
    }

    @Test
    void aTopicThatWasJustCreatedTakesSeveralRequestsAtOnce() throws Exception {
        Random random = new Random(1);
        for (int round = 0; round < 5; round++) {
            Table table = table("topic", topic + round, "partitions", "8");
            TestBatch batch = new TestBatch();
            for (int id = 0; id < 32; id++) {
                batch.add(insert(table, id, 1), text(noise(150_000, random)));
            }
            assertThat(batch.sendTo(receiver).failures()).isEmpty();
        }
    }

    private static List<String> headers(ConsumerRecord<String, String> record) {
        return Stream.of(record.headers().toArray())
                .map(header -> header.key() + "=" + new String(header.value(), UTF_8))
                .toList();
    }

    @Test
    void ddlGoesToEveryPartitionIfTheRuleAsks() throws Exception {
        Change ddl = drop(table("topic", topic, "partitions", "3", "ddl", "true", "splitkey", "name"));

        assertThat(receiver.wantsDdl(drop(table("topic", topic)))).isFalse();
        assertThat(receiver.wantsDdl(ddl)).isTrue();
        assertThat(new TestBatch().add(ddl, text("drop")).sendTo(receiver).failures())
                .isEmpty();
        assertThat(consume(kafka, topic)).extracting(ConsumerRecord::partition).containsExactlyInAnyOrder(0, 1, 2);
    }

    private static Change drop(Table table) {
        Table gone = Table.builder("d", "t").rule(table.rule()).build();
        return Change.ofDdl(
                gone, SchemaChange.of(SchemaChange.Kind.DROP, "DROP TABLE t", null), Origin.of(0, "", ""), 1);
    }

    @Test
    void aRuleNeedNotSayHowToCreateItsTopic() throws Exception {
        assertThat(new TestBatch()
                        .add(insert(table("topic", topic), 1, 1), text("v"))
                        .sendTo(receiver)
                        .failures())
                .isEmpty();
        assertThat(consume(kafka, topic)).hasSize(1);
    }

    @Test
    void recordsUpToTheTopicsLimitPass() throws Exception {
        createTopic("max.message.bytes", "25000000");
        String huge = noise(20_000_000, new Random(1));

        assertThat(new TestBatch()
                        .add(insert(table("topic", topic), 1, 1), text(huge))
                        .sendTo(receiver)
                        .failures())
                .isEmpty();
        assertThat(consume(kafka, topic))
                .extracting(record -> record.value().equals(huge))
                .containsExactly(true);
    }

    @Test
    void legalRecordsPassInOrderThoughTheirBatchIsTooLarge() throws Exception {
        createTopic("max.message.bytes", "20000");
        Table table = table("topic", topic);
        Random random = new Random(1);
        introduceProducer(table);
        TestBatch batch = new TestBatch();
        IntStream.range(1, 400)
                .forEach(id -> batch.add(insert(table, id, 1), text(noise(id % 7 == 0 ? 19_000 : 900, random))));

        assertThat(batch.sendTo(receiver).failures()).isEmpty();
        assertThat(consume(kafka, topic))
                .extracting(ConsumerRecord::key)
                .isEqualTo(IntStream.range(0, 400).mapToObj(id -> id + "|d|t").toList());
    }

    @Test
    void onlyTheOversizedRecordIsABadRow() throws Exception {
        Table table = table("topic", topic);
        introduceProducer(table);
        TestBatch batch = new TestBatch();
        IntStream.range(0, 50)
                .forEach(id -> batch.add(insert(table, id, 1), text(id == 20 ? noise(2_000_000, new Random(1)) : "v")));

        SortedMap<Integer, DuckulaException> failures = batch.sendTo(receiver).failures();

        assertThat(failures.firstKey()).isEqualTo(20);
        assertThat(failures.remove(20))
                .isInstanceOf(BadRowException.class)
                .hasMessageContainingAll("d.t", "'20|d|t'", "2000006 bytes", "max.message.bytes");
        assertThat(failures.values()).allMatch(RetriableException.class::isInstance);
        assertThat(Fixtures.again(batch, 21).sendTo(receiver).failures()).isEmpty();
    }

    @Test
    void anOversizedRecordTakesNoOtherOutOfItsTransaction() throws Exception {
        Table table = table("topic", topic);
        TestBatch batch = new TestBatch();
        IntStream.range(0, 50)
                .forEach(id -> batch.add(insert(table, id, 1), text(id == 20 ? noise(2_000_000, new Random(1)) : "v")));

        try (Receiver fenced = new KafkaPlugin().open(options("url", kafka.address()), context.nextOwner())) {
            SortedMap<Integer, DuckulaException> failures = batch.sendTo(fenced).failures();
            assertThat(failures.firstKey()).isEqualTo(20);
            assertThat(failures.get(20)).isInstanceOf(BadRowException.class);
            assertThat(Fixtures.again(batch, 21).sendTo(fenced).failures()).isEmpty();
            fenced.commit();
        }

        assertThat(Fixtures.consumeCommitted(kafka, topic)).hasSize(49);
    }

    @Test
    void aTransactionThatASmallRecordAbortsIsLostAndThatSizeThenTravelsAlone() throws Exception {
        createTopic("max.message.bytes", "20000");
        Table table = table("topic", topic);
        TestContext owner = context.nextOwner();
        TestBatch batch = new TestBatch()
                .add(insert(table, 1, 1), text("v"))
                .add(insert(table, 2, 1), text(noise(40_000, new Random(1))));
        // Each record is a request of its own, so the first is acknowledged before the second is refused.
        Options options = options(
                "url",
                kafka.address(),
                "properties.batch.size",
                "0",
                "properties.max.in.flight.requests.per.connection",
                "1");

        try (Receiver fenced = new KafkaPlugin().open(options, owner)) {
            assertThat(batch.sendTo(fenced).failures()).containsOnlyKeys(1);
            assertThatThrownBy(fenced::commit).isInstanceOf(RetriableException.class);
        }
        try (Receiver restarted = new KafkaPlugin().open(options, owner)) {
            SortedMap<Integer, DuckulaException> failures =
                    Fixtures.again(batch, 0).sendTo(restarted).failures();
            assertThat(failures).containsOnlyKeys(1);
            assertThat(failures.get(1)).isInstanceOf(BadRowException.class);
            restarted.commit();
        }

        assertThat(Fixtures.consumeCommitted(kafka, topic))
                .extracting(ConsumerRecord::key)
                .containsExactly("1|d|t");
    }

    @Test
    void whatTheBrokerWillNeverAllowIsFatal() throws Exception {
        TestBatch tooManyCopies = new TestBatch().add(insert(table("topic", topic, "copynum", "3"), 1, 1), text("v"));
        TestBatch internal = new TestBatch().add(insert(table("topic", "__consumer_offsets"), 1, 1), text("v"));

        assertThat(tooManyCopies.sendTo(receiver).failures().get(0))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining("copynum");
        assertThat(internal.sendTo(receiver).failures().get(0))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining("another topic");
    }

    @Test
    void addedPartitionsRaiseAWarning() throws Exception {
        Table table = table("topic", topic, "partitions", "1");
        try (Receiver alert = new KafkaPlugin()
                        .open(options("url", kafka.address(), "properties.metadata.max.age.ms", "100"), context);
                Admin admin = Fixtures.admin(kafka)) {
            TestBatch batch = new TestBatch().add(insert(table, 1, 1), text("v"));
            assertThat(batch.sendTo(alert).failures()).isEmpty();
            admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(2)))
                    .all()
                    .get();

            await().pollInSameThread().atMost(Duration.ofSeconds(60)).untilAsserted(() -> {
                Fixtures.again(batch, 0).sendTo(alert).failures();
                assertThat(context.warnings().values())
                        .singleElement()
                        .asString()
                        .contains("from 1 to 2 partitions");
            });
        }
    }

    @Test
    void checkReportsOnTablesAndTopicsAndCreatesNothing() throws Exception {
        createTopic("cleanup.policy", "compact");
        List<Table> tables = List.of(
                table("topic", topic).toBuilder().key(List.of()).build(),
                table("topic", topic + "-new", "partitions", "2"),
                table("topic", topic + "-auto", "splitkey", "buyer"));

        assertThat(new KafkaPlugin().check(options("url", kafka.address()), tables))
                .map(Finding::toString)
                .satisfiesExactly(
                        finding -> assertThat(finding).startsWith("WARNING: d.t has no key"),
                        finding -> assertThat(finding).startsWith("ERROR").contains("'buyer'"),
                        finding -> assertThat(finding).startsWith("OK").contains("answers"),
                        finding -> assertThat(finding).startsWith("OK").contains("exists"),
                        finding -> assertThat(finding).startsWith("WARNING").contains("min.insync.replicas=1"),
                        finding -> assertThat(finding).startsWith("OK").contains("will create it"),
                        finding -> assertThat(finding).startsWith("OK").contains("will create it"));
        try (Admin admin = Fixtures.admin(kafka)) {
            assertThat(admin.listTopics().names().get()).noneMatch(name -> name.startsWith(topic + "-"));
        }
    }

    @Test
    void recordsReplaceEachOtherOnlyInACompactedTopic() throws Exception {
        createTopic("cleanup.policy", "delete,compact");
        Table split = table("topic", topic, "splitkey", "name");
        Table keyless = table("topic", topic).toBuilder().key(List.of()).build();
        Options options = options("url", kafka.address());

        assertThat(new KafkaPlugin()
                        .locate(
                                options,
                                List.of(split, keyless, table("topic", topic + "-new"), table()),
                                table -> null))
                .extracting(location -> location == null ? null : location.key())
                .containsExactly(List.of(1), List.of(), null, null);
        Location formats = new KafkaPlugin()
                .locate(options, List.of(split), table -> Location.of("id", table.key()))
                .get(0);
        assertThat(formats.key()).containsExactly(0);
        assertThat(formats.area()).contains(topic, "id").doesNotContain("d.t");
        assertThat(new KafkaPlugin().locate(options, List.of(keyless), table -> Location.of("d.t", List.of(-1))))
                .containsOnlyNulls();
    }

    @Test
    void noStatementReplacesAnotherInACompactedTopic() throws Exception {
        createTopic("cleanup.policy", "compact");
        Change first = drop(table("topic", topic, "ddl", "true"));
        Change second = Change.ofDdl(first.table(), first.schemaChange(), first.origin(), 3);

        assertThat(new TestBatch()
                        .add(first, text("1"))
                        .add(second, text("2"))
                        .sendTo(receiver)
                        .failures())
                .isEmpty();

        assertThat(consume(kafka, topic)).extracting(ConsumerRecord::key).containsExactly("|d|t|ddl|1", "|d|t|ddl|3");
    }

    /** Until a partition has a record of the producer, a refused request can be overtaken, and then needs the host's retry. */
    private void introduceProducer(Table table) throws Exception {
        TestBatch first = new TestBatch().add(insert(table, 0, 1), text("v"));
        assertThat(first.sendTo(receiver).failures()).isEmpty();
    }

    private void createTopic(String setting, String value) throws Exception {
        try (Admin admin = Fixtures.admin(kafka)) {
            admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(Map.of(setting, value))))
                    .all()
                    .get();
            await().ignoreExceptions()
                    .until(() -> admin.describeTopics(List.of(topic))
                            .allTopicNames()
                            .get()
                            .containsKey(topic));
        }
    }

    /** Text that lz4 cannot shrink. */
    private static String noise(int length, Random random) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes).substring(0, length);
    }
}
