package io.duckula.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.client.EventReader;
import io.duckula.client.EventRow;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.SearchServer;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Imported jobs at work, through the command line. */
class ImportIT {
    @Test
    void aTaskCarriesOnFromTheOldPositionInTheOldFormat(@TempDir Path folder) throws Exception {
        MysqlServer mysql = SharedServers.mysql();
        String database = Tails.newDatabase(mysql);
        String insert = "INSERT INTO " + database + ".orders VALUES ('%s', %d, 255, '张', 'paid', FROM_UNIXTIME(86400))";
        mysql.execute(
                "CREATE TABLE " + database + ".orders (buyer VARCHAR(9), id INT PRIMARY KEY, tiny TINYINT UNSIGNED,"
                        + " note TEXT, state ENUM('new', 'paid'), at TIMESTAMP NULL)",
                insert.formatted("sent", 1));
        String[] before = mysql.position().split(":");
        mysql.execute(insert.formatted("half", 2));
        // The original stopped inside this transaction, and names it by its number alone.
        String gtid =
                mysql.gtid() && mysql.gtidSet().contains(":") ? mysql.gtidSet().replace(":1-", ":") : "";
        mysql.execute(insert.formatted("hidden", 3), insert.formatted("down", 4));

        try (OldInstallation old = new OldInstallation(folder);
                Duckula duckula = newInstallation(folder)) {
            old.file(
                    "kafka/kafka-dev.properties",
                    "common.others.kafka.common.bootstrap.servers="
                            + SharedServers.kafka().address(),
                    "common.others.kafka.producer.acks=1");
            addTask(old, mysql, database + "`orders`{'topic':'" + database + "','partitions':'1'}", "filter");
            old.text("filter/t", "duckula.busi.filter." + database + ".orders.buyer.regular=(?!hidden).*");
            old.columns("main", database, "orders", "buyer", "id");
            old.node("pos/t", "gtids", gtid, "fileName", before[0], "pos", Long.parseLong(before[1]), "ishalf", true);
            String[] command = {"import", "--conf", old.conf.toString(), "--time-zone", "Asia/Shanghai"};

            duckula.run("import", "--conf", old.conf.toString()).assertFailure(2, "--time-zone");
            try (AutoCloseable unused = old.lock("tasks/t")) {
                duckula.run(command).assertFailure(2, "still runs tasks/t");
            }
            assertThat(duckula.run(command).assertSuccess().stdout())
                    .contains("task/t created", "now have duckula's defaults: acks.");
            assertThat(duckula.run("status").stdout()).containsPattern("task +t +stopped");
            old.node("tasks/own", "senderEnum", "no");
            assertThat(duckula.run(command).exitCode())
                    .as("with a job left out")
                    .isEqualTo(3);

            duckula.start("run", "task", "t").awaitStderr("Reading MySQL");
            mysql.execute(insert.formatted("live", 5));

            List<ConsumerRecord<byte[], byte[]>> records = read(database, 3);
            assertThat(records)
                    .map(record -> new String(record.key(), UTF_8))
                    .isEqualTo(Stream.of("half", "down", "live")
                            .map(buyer -> buyer + "|" + database + "|orders")
                            .toList());
            EventRow row = EventReader.protobuf3()
                    .read(records.get(0).key(), records.get(0).value())
                    .get(0)
                    .row();
            assertThat(Stream.of("tiny", "note", "state", "at").map(row::getString))
                    .containsExactly("-1", "5byg", "2", "1970-01-02 08:00:00");
        }
    }

    @Test
    @Tag("long")
    void aJoinIndexIsAdoptedAndItsDumpAndConsumerWriteToIt(@TempDir Path folder) throws Exception {
        MysqlServer mysql = SharedServers.mysql();
        SearchServer search = SharedServers.search();
        String name = Tails.newDatabase(mysql);
        mysql.execute(
                "CREATE TABLE " + name + ".info (id INT PRIMARY KEY, name VARCHAR(9), unmapped INT)",
                "CREATE TABLE " + name + ".addr (id INT PRIMARY KEY, user_id INT)",
                "INSERT INTO " + name + ".info VALUES (1, 'it''s', 0), (2, 'other', 0)");
        search.request("PUT", "/" + name, """
                {"mappings": {"dynamic": "strict", "properties": {"id": {"type": "long"}, "name": {"type": "text"},
                  "user_id": {"type": "long"}, "tams_relations": {"type": "join", "relations": {"info": "addr:user_id"}}}}}
                """);
        String[] position = mysql.position().split(":");
        mysql.execute("INSERT INTO " + name + ".addr VALUES (7, 1)");

        try (OldInstallation old = new OldInstallation(folder);
                Duckula duckula = newInstallation(folder)) {
            old.file(
                    "kafka/kafka-dev.properties",
                    "common.others.kafka.common.bootstrap.servers="
                            + SharedServers.kafka().address());
            old.file(
                    "es/es-dev.properties",
                    "common.es.host.name=" + Ports.HOST,
                    "common.es.host.port.rest=" + search.port());
            addTask(old, mysql, name + "`info|addr`{'topic':'" + name + "'}", "no");
            old.node("pos/t", "fileName", position[0], "pos", Long.parseLong(position[1]), "ishalf", false);
            old.text("mappings/m", """
                    {"index":"%1$s", "type":"_doc", "shardsNum":1, "replicas":0, "dbinst":"main", "db":"%1$s", "tb":"info",
                     "db1":"%1$s", "tb1":"addr", "rela1":"user_id", "content":"{'id':'long','name':'text','tams_relations':'join'}"}
                    """.formatted(name));
            old.text("dumps/d", """
                    {"taskOnlineId":"t", "cluster":"dev", "mappingId":"m", "db_tb":"%s.info", "primarys":["id"],
                     "wheresql":"where name = 'it''s'"}
                    """.formatted(name));
            old.text("consumers/c", """
                    {"taskOnlineId":"t", "topic":"%1$s", "groupId":"%1$s", "senderConsumerEnum":"es", "middlewareInst":"dev",
                     "rules":"%1$s`info|addr`{'key':'id','relakey':'user_id','index':'%1$s','type':'_doc','middleware':'dev'}"}
                    """.formatted(name));
            String[] command = {"import", "--conf", old.conf.toString(), "--time-zone", "UTC"};

            assertThat(duckula.run(command).assertSuccess().stdout())
                    .contains("index/" + name + " created")
                    .doesNotContain("Not carried over");
            duckula.start("run", "task", "t").awaitStderr("Reading MySQL");
            duckula.start("run", "consumer", "c");
            duckula.run("run", "dump", "d").assertSuccess();

            await().atMost(TaskRig.PATIENCE).untilAsserted(() -> {
                search.request("POST", "/" + name + "/_refresh", "");
                JsonNode hits = FoldedTables.parse(search.request("POST", "/" + name + "/_search", "{}"));
                assertThat(hits.findValuesAsText("_id")).containsExactlyInAnyOrder("1", "addr:7");
                assertThat(hits.findValues("unmapped")).isEmpty();
            });
        }
    }

    private static Duckula newInstallation(Path folder) {
        return new Duckula(folder)
                .env("zk", SharedServers.zookeeper().address())
                .env("rootpath", SharedServers.uniqueName("/imported"));
    }

    private static void addTask(OldInstallation old, MysqlServer mysql, String rules, String business) {
        old.node("dbinsts/main", "url", Ports.HOST, "port", mysql.port(), "user", "root");
        old.text("tasks/t", """
                {"id":"t", "dbinst":"main", "ip":"%s", "port":%d, "user":"root", "clientId":40322, "rules":"%s",
                 "senderEnum":"kafka", "serializerEnum":"protobuff3", "busiEnum":"%s", "middlewareType":"kafka",
                 "middlewareInst":"dev", "run":"yes", "ruleList":[{}]}
                """.formatted(Ports.HOST, mysql.port(), rules, business));
    }

    private static List<ConsumerRecord<byte[], byte[]>> read(String topic, int count) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                SharedServers.kafka().address(),
                "auto.offset.reset",
                "earliest",
                "allow.auto.create.topics",
                false,
                "enable.metrics.push",
                false);
        try (KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(List.of(new TopicPartition(topic, 0)));
            await().pollInSameThread().atMost(TaskRig.PATIENCE).until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                return records.size() >= count;
            });
        }
        return records;
    }
}
