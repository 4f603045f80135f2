package io.duckula.released;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.client.VersionHeader;
import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.deadletter.ParkedChange;
import io.duckula.common.fleet.Assignments;
import io.duckula.common.index.IndexState;
import io.duckula.common.index.IndexStore;
import io.duckula.common.job.JobControl;
import io.duckula.common.job.JobState;
import io.duckula.common.job.JobStatus;
import io.duckula.common.job.Warning;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.ParsedSpec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecParser;
import io.duckula.dump.DumpProgress;
import io.duckula.engine.Engine;
import io.duckula.engine.Run;
import io.duckula.engine.SpecText;
import io.duckula.engine.VerifyHistory;
import io.duckula.ops.console.auth.ApiTokens;
import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.console.auth.FirstUser;
import io.duckula.ops.console.auth.Role;
import io.duckula.ops.console.auth.UserStore;
import io.duckula.plugin.Finding;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.serializer.Message;
import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.scheduler.Fleet;
import io.duckula.scheduler.ServerStatus;
import io.duckula.scheduler.launch.local.OwnZooKeeper;
import io.duckula.task.history.Checkpoint;
import io.duckula.task.history.PositionHistory;
import io.duckula.task.history.TaskState;
import io.duckula.task.position.GtidSet;
import io.duckula.task.schema.CatalogCodec;
import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.schema.ForeignKey;
import io.duckula.task.schema.IndexSchema;
import io.duckula.task.schema.TableSchema;
import io.duckula.task.source.DumpStart;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.zip.GZIPInputStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An upgrade: this build on what each release stored in a real run, which {@link RecordInstallationIT} describes. */
class InstallationIT {
    private static final String PASSWORD = "0123 口令";

    /** Curator's elections keep nothing but the order of their nodes. */
    private static final String WITHOUT_CONTENT = "(fleet/leader|webhook-election)/.+";

    @TempDir
    Path folder;

    static List<Release> releases() {
        return Release.having("zookeeper.json");
    }

    static void prepare(MysqlServer mysql) {
        mysql.execute("CREATE USER cdc IDENTIFIED BY '" + PASSWORD + "'", "GRANT ALL ON *.* TO cdc");
    }

    static void runScript(MysqlServer mysql, String name) throws IOException {
        mysql.runScript("mysql", Files.readAllBytes(Release.FOLDER.resolve(name)));
    }

    @Test
    void everyKindOfNodeHasBeenRecordedWhereItLies() {
        Set<String> paths = RestoredInstallation.nodes(Release.latestHaving("zookeeper.json"), true)
                .keySet();

        assertThat(StoredForm.ALL)
                .filteredOn(form -> !form.nodes().isEmpty())
                .filteredOn(form -> paths.stream().noneMatch(path -> path.matches(form.nodes())))
                .as("forms that RecordInstallationIT has not brought about")
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("releases")
    void everyMemberOfEveryNodeIsRead(Release release) throws IOException {
        for (Map.Entry<String, byte[]> node :
                RestoredInstallation.nodes(release, true).entrySet()) {
            byte[] data = unpacked(node.getValue());
            if (data.length == 0 || node.getKey().matches(WITHOUT_CONTENT)) {
                continue;
            }
            StoredForm form = StoredForm.ALL.stream()
                    .filter(each -> node.getKey().matches(each.nodes()))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("No form is listed for " + node.getKey()));
            form.assertReadsEveryMember(data);
            if (form.name().equals("schema-segment")) {
                JsonNode deltas = Release.parse(data).get("deltas");
                StoredForm.assertHolds(node.getKey(), CatalogCodec.encode(CatalogCodec.decode(deltas)), deltas);
            }
        }
        StoredForm.named("pid-file").assertReadsEveryMember(release.bytes("data/run/servers/here/task.all.pid"));
    }

    private static byte[] unpacked(byte[] data) throws IOException {
        return data.length > 0 && data[0] == 0x1f
                ? new GZIPInputStream(new ByteArrayInputStream(data)).readAllBytes()
                : data;
    }

    @ParameterizedTest
    @MethodSource("releases")
    void operatorsSeeWhatTheySawBefore(Release release) throws Exception {
        try (RestoredInstallation old = new RestoredInstallation(release, folder, true)) {
            assertSpecs(old);
            assertTask(old);
            assertSchema(new TaskState(old.state("task", "all"), Clock.systemUTC()));
            assertDeadLetters(old);
            assertDumpAndIndex(old);
            assertConsole(old, release);
        }
    }

    private static void assertSpecs(RestoredInstallation old) throws IOException {
        SpecParser parser = new SpecParser(old.specs.secrets())
                .read("every-member.yaml", Files.readString(Release.FOLDER.resolve("every-member.yaml")));
        assertThat(parser.faults()).isEmpty();
        for (ParsedSpec typedAgain : parser.drafts()) {
            if (old.specs.find(typedAgain.spec().key()) != null) {
                assertThat(typedAgain.document())
                        .isEqualTo(old.specs.document(typedAgain.spec().key()));
            }
        }
        assertThat(old.specs.snapshot().documents().keySet())
                .allSatisfy(key -> assertThat(old.specs.get(key).key()).isEqualTo(key))
                .extracting(SpecKey::kind)
                .contains(Kind.SERVER, Kind.PLUGIN, Kind.INDEX, Kind.TASK, Kind.CONSUMER, Kind.DUMP, Kind.OFFLINE);
        for (MiddlewareSpec middleware : old.specs.readable(MiddlewareSpec.class)) {
            assertThat(BuiltIn.PLUGINS.receiver(middleware.type()).validate(middleware.previewOptions()))
                    .noneMatch(finding -> finding.severity() == Finding.Severity.ERROR);
        }
        assertThat(old.specs
                        .get(InstanceSpec.class, "shop")
                        .settings()
                        .password()
                        .get())
                .isEqualTo(PASSWORD);
    }

    private static void assertTask(RestoredInstallation old) {
        JobStatus status = old.job("task", "all").status();
        Checkpoint checkpoint = Checkpoint.read(old.state("task", "all"));

        assertThat(status.state()).isEqualTo(JobState.RUNNING);
        assertThat(status.pid()).isPositive();
        assertThat(status.position()).isEqualTo(checkpoint.position().inLog().toString());
        assertThat(status.warnings()).extracting(Warning::key).contains("truncate:released.old_lines");
        assertThat(checkpoint.rules()).startsWith("released`*`");
        assertThat(PositionHistory.read(old.state("task", "all")).entries())
                .isNotEmpty()
                .allMatch(entry -> entry.position().isAtOrBefore(checkpoint.position()));
        assertThat(new JobControl(old.session, "task", "all").look().order()).isNotNull();
        assertThat(old.job("consumer", "copy").status().processes()).hasSize(1);
    }

    private static void assertSchema(TaskState task) {
        TableSchema kinds = task.catalog().find(new TableName("released", "kinds"));
        TableName lines = new TableName("released", "lines");
        List<String> none = List.of();

        assertThat(kinds.columns())
                .hasSize(29)
                .filteredOn(column ->
                        Set.of("padded", "price", "name", "state", "twice").contains(column.name()))
                .containsExactly(
                        new ColumnSchema("padded", "int", 0, 0, true, true, "", none, true, false, Set.of(), false),
                        new ColumnSchema(
                                "price", "decimal", 30, 8, false, false, "", none, true, false, Set.of(), false),
                        new ColumnSchema(
                                "name", "varchar", 9, 0, false, false, "utf8mb4", none, false, false, Set.of(), false),
                        new ColumnSchema(
                                "state",
                                "enum",
                                0,
                                0,
                                false,
                                false,
                                "utf8mb4",
                                List.of("new", "it's"),
                                true,
                                false,
                                Set.of(),
                                false),
                        new ColumnSchema("twice", "int", 0, 0, false, false, "", none, true, true, Set.of(), true));
        assertThat(kinds)
                .extracting(TableSchema::key, TableSchema::charset, TableSchema::engine, TableSchema::rowEnd)
                .containsExactly(List.of(0), "utf8mb4", "innodb", "");
        assertThat(kinds.indexes())
                .contains(new IndexSchema(
                        "short", IndexSchema.Kind.UNIQUE, List.of(new IndexSchema.Part("name", 3)), false));
        assertThat(task.catalog().find(new TableName("released", "addresses")).foreignKeys())
                .containsExactly(new ForeignKey("home", true));
        assertThat(task.catalog().isAbsent(lines)).isTrue();
        assertThat(task.catalogAt(task.schemaVersions().get(1).position())
                        .find(lines)
                        .columns())
                .extracting(ColumnSchema::name)
                .containsExactly("order_id", "sku", "note", "amount");
    }

    private static void assertDeadLetters(RestoredInstallation old) {
        ParkedChange parked = new DeadLetters(old.session, "task", "people")
                .list()
                .get(0)
                .letter()
                .change();
        Change change = parked.restore(parked.table(Rule.of(Map.of())));
        Message message = new DeadLetters(old.session, "consumer", "copy")
                .list()
                .get(0)
                .letter()
                .message()
                .restore(old.specs.secrets());

        assertThat(change.operation() + " " + change.row()).isEqualTo("INSERT released.people[9, Noah, old]");
        assertThat(List.of(message.key(), message.value(), message.headers().get("origin")))
                .extracting(bytes -> new String(bytes, UTF_8))
                .containsExactly("key", "no JSON", "elsewhere");
    }

    private static void assertDumpAndIndex(RestoredInstallation old) {
        assertThat(DumpProgress.read(old.state("dump", "full")))
                .extracting(DumpProgress::rows, DumpProgress::finished)
                .containsExactly(3L, true);
        assertThat(DumpStart.read(old.state("dump", "full")))
                .extracting(DumpStart::instance, DumpStart::middleware, DumpStart::task)
                .containsExactly("shop", "search", "people");
        assertThat(new VerifyHistory(old.session, "full").list())
                .singleElement()
                .satisfies(result -> assertThat(result.counts()).containsEntry("missing", 1L));
        assertThat(new IndexStore(old.specs).state("recorded")).isEqualTo(new IndexState("recorded-000001", null));
        new IndexStore(old.specs).save("recorded", new IndexState("recorded-000002", null));
        assertThat(new IndexStore(old.specs).outdatedWriters("recorded")).containsExactly("task/people");
    }

    private static void assertConsole(RestoredInstallation old, Release release) throws IOException {
        String password =
                Files.readString(FirstUser.passwordFile(old.installation)).strip();

        assertThat(new UserStore(old.session).authenticate("admin", password).role())
                .isEqualTo(Role.OPERATOR);
        assertThat(new ApiTokens(old.session)
                        .authenticate(release.text("api-token").strip()))
                .hasToString("admin (token deploy)");
        assertThat(new AuditLog(old.session).latest(100))
                .extracting(AuditLog.Entry::action)
                .contains("POST /api/v1/tasks/all/start");
        assertThat(new Assignments(old.session).get("task.all").isOn("here")).isTrue();
        assertThat(new Assignments(old.session).get("dump.full").due().schedule())
                .isEqualTo("0 0 29 2 *");
        assertThat(new Fleet(old.specs, old.installation).servers())
                .filteredOn(server -> server.health() == ServerStatus.Health.HEALTHY)
                .extracting(server -> server.id() + (server.drained() ? ", drained" : ""))
                .containsExactly("here", "spare, drained");
        assertThatThrownBy(new OwnZooKeeper(old.installation)::address).hasMessageContaining("is not running");
    }

    /** The new server stands for a replica that holds all that the task had delivered. */
    @ParameterizedTest
    @MethodSource("releases")
    void aTaskCarriesOnWithItsSchemaFiltersAndVersions(Release release) throws Exception {
        try (MysqlServer mysql = MysqlServer.builder(MysqlBuild.MYSQL_8_4).start();
                RestoredInstallation old = new RestoredInstallation(release, folder, false)) {
            prepare(mysql);
            runScript(mysql, "source-tables.sql");
            mysql.execute(
                    "RESET BINARY LOGS AND GTIDS",
                    "SET GLOBAL gtid_purged = '"
                            + Checkpoint.read(old.state("task", "all"))
                                    .position()
                                    .gtids() + "'",
                    "INSERT INTO released.people VALUES (1, 'Eve', '3')",
                    "ALTER TABLE released.people DROP age");
            SpecKey task = new SpecKey(Kind.TASK, "all");
            List<Warning> warnings = old.job("task", "all").warnings();
            moveTo(old, new SpecKey(Kind.INSTANCE, "shop"), mysql.address());
            moveTo(
                    old,
                    new SpecKey(Kind.MIDDLEWARE, "bus"),
                    SharedServers.kafka().address());
            long earlier = new DeadLetters(old.session, "task", "people")
                    .list()
                    .get(0)
                    .letter()
                    .change()
                    .version();

            Run run = new Engine(old.specs, BuiltIn.PLUGINS, old.installation).run(task);
            CompletableFuture<Void> running = CompletableFuture.runAsync(run::run, work -> new Thread(work).start());
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> running.isDone()
                            || Checkpoint.read(old.state("task", "all"))
                                    .position()
                                    .inLog()
                                    .passed()
                                    .covers(GtidSet.parse(mysql.gtidSet(), false)));
            run.stop();
            running.join();

            List<ConsumerRecord<byte[], byte[]>> records = Topics.read("released-all");
            ConsumerRecord<byte[], byte[]> last = records.get(records.size() - 1);
            assertThat(Release.parse(last.value()).get("after"))
                    .hasToString("{\"id\":1,\"name\":\"***\",\"age\":\"3\"}");
            assertThat(VersionHeader.parse(last.headers()
                                    .lastHeader(VersionHeader.NAME)
                                    .value())
                            .orElseThrow())
                    .isGreaterThan(earlier);
            assertThat(old.job("task", "all").warnings())
                    .containsAll(warnings)
                    .extracting(Warning::key)
                    .doesNotContain("filters", "rules");
            assertThat(old.job("task", "all").requests().open())
                    .noneMatch(request -> request.action().writesAllRows());
        }
    }

    private static void moveTo(RestoredInstallation old, SpecKey key, String address) {
        String yaml = old.specs.document(key).toYaml().replaceFirst("127\\.0\\.0\\.1:\\d+", address);
        new Engine(old.specs, BuiltIn.PLUGINS, old.installation)
                .apply()
                .withoutPreflight()
                .run(List.of(new SpecText("moved", yaml)), false);
    }
}
