package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.model.IndexOptions;
import io.duckula.common.Installation;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.engine.Engine;
import io.duckula.plugin.Options;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.sandbox.MongoServer;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.PostgresServer;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.testkit.ReceiverContract;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example of docs/plugins.md: built apart, held to the receivers' contract, and run in the distribution. */
@Tag("long")
class ExamplePluginIT extends ReceiverContract {
    private static final String DATABASE = "shop";

    private static MongoServer mongo;
    private static Path built;
    private static ReceiverPlugin plugin;

    @BeforeAll
    static void build(@TempDir Path folder) throws Exception {
        mongo = MongoServer.start();
        built = ExampleBuild.run("mongodb-plugin", folder).resolve("plugin");
        Path plugins = Files.createDirectory(folder.resolve("plugins"));
        Files.createSymbolicLink(plugins.resolve("mongodb"), built);
        plugin = Plugins.load(List.of(plugins)).receiver("mongodb");
    }

    @AfterAll
    static void stop() {
        if (mongo != null) {
            mongo.close();
        }
    }

    @Test
    void aTaskFillsMongodbThroughAPluginWithItsOwnJackson(@TempDir Path folder) throws IOException {
        MysqlServer mysql = SharedServers.mysql();
        String database = Tails.newDatabase(mysql);
        String table = database + ".customers";
        mysql.execute("CREATE TABLE " + table + " (id INT PRIMARY KEY, name VARCHAR(20), profile JSON)");
        String specs = Files.readString(ExampleBuild.EXAMPLES.resolve("mongodb-plugin/specs.yaml"))
                        .replace("127.0.0.1:3306", mysql.address())
                        .replace("127.0.0.1:27017", mongo.address())
                        .replace("shop`", database + "`")
                + "---\n{kind: plugin, id: example, path: '" + built + "'}";
        try (MongoClient client = MongoClients.create(mongo.url(DATABASE));
                Duckula duckula = new Duckula(folder)
                        .env("zk", SharedServers.zookeeper().address())
                        .env("rootpath", SharedServers.uniqueName("/example"))) {
            client.getDatabase(DATABASE)
                    .getCollection("people")
                    .createIndex(new Document("name", 1), new IndexOptions().unique(true));
            Files.writeString(folder.resolve("specs.yaml"), specs);
            duckula.run("apply", "-f", "specs.yaml").assertSuccess();
            Duckula.Running task = duckula.start("run", "task", "customers").awaitStderr("Reading MySQL");

            mysql.execute(
                    "INSERT INTO " + table + " VALUES (1, '张三', '{\"pin\": 7, \"city\": \"杭州\"}'), (2, 'b', NULL)",
                    "INSERT INTO " + table + " VALUES (3, 'c', NULL)",
                    "DELETE FROM " + table + " WHERE id = 3",
                    "UPDATE " + table + " SET id = 4, name = 'Zoë' WHERE id = 2");

            await().atMost(TaskRig.PATIENCE)
                    .untilAsserted(() -> assertThat(documents("people"))
                            .containsExactlyInAnyOrder(
                                    person(1, "张三").append("profile", "{\"city\":\"杭州\"}"), person(4, "Zoë")));
            assertThat(task.stderr())
                    .contains("reads JSON with Jackson 2.22.4")
                    .doesNotContain("Jackson " + new ObjectMapper().version());

            mysql.execute("INSERT INTO " + table + " VALUES (5, 'Zoë', NULL)");
            task.awaitExit().assertFailure(1, "id=5", "MongoDB refuses the document");
            duckula.run("delete", "plugin", "example").assertFailure(2, "middleware/documents, task/customers");
        }
    }

    @Test
    void anUploadWithoutItsLibrariesIsRefusedAndAnotherBuildIsNeverRun(@TempDir Path folder) throws IOException {
        try (ZooKeeperSession session = ZooKeeperSession.open(ZooKeeperSettings.of(
                        SharedServers.zookeeper().address(), SharedServers.uniqueName("/upload")));
                Stream<Path> top = Files.list(built)) {
            Engine engine = Engine.open(session, new Installation(Duckula.HOME, folder), Map.of());
            Path bare = top.filter(Files::isRegularFile).findFirst().orElseThrow();
            Path tar = folder.resolve("plugin.tar.gz");
            new Duckula(folder)
                    .launcher(Path.of("tar"))
                    .run("czf", tar.toString(), "-C", built.toString(), ".")
                    .assertSuccess();
            engine.pluginFiles().upload("example", new ByteArrayInputStream(Files.readAllBytes(tar)));
            assertThatThrownBy(() ->
                            engine.pluginFiles().upload("example", new ByteArrayInputStream(Files.readAllBytes(bare))))
                    .hasMessageContainingAll("needs the class com.", "tar czf");
            ByteArrayOutputStream zip = new ByteArrayOutputStream();
            try (ZipOutputStream out = new ZipOutputStream(zip)) {
                out.putNextEntry(new ZipEntry("plugin.jar"));
            }
            assertThatThrownBy(
                            () -> engine.pluginFiles().upload("example", new ByteArrayInputStream(zip.toByteArray())))
                    .hasMessageContaining("zip of jars");
            assertThat(engine.plugins().receiver("mongodb").name()).isEqualTo("mongodb");

            Files.copy(bare, folder.resolve("plugins/example/lib/stale.jar"));
            assertThatThrownBy(() -> engine.plugins().receiver("mongodb"))
                    .hasMessageContaining("is registered as the build");
        }
    }

    /** The example chooses by {@code ColumnType} alone, as every plugin for 4.0.0 does. */
    @Test
    void theTypesThatItDoesNotKnowReachItAsText(@TempDir Path folder) throws IOException {
        PostgresServer postgres = SharedServers.postgres();
        String name = SharedServers.uniqueName("example");
        postgres.execute(
                "CREATE SCHEMA " + name,
                "CREATE TABLE " + name
                        + ".t (id int PRIMARY KEY, yes boolean, tags text[], seen timestamptz, span interval)",
                "INSERT INTO " + name + ".t VALUES (1, true, '{a,b}', '2024-02-29 09:00+08', '1 day')");
        String specs = """
                {kind: plugin, id: example, path: '%s'}
                ---
                {kind: instance, id: i, type: postgresql, host: '%s', database: postgres, user: postgres}
                ---
                {kind: middleware, id: m, type: mongodb, url: '%s'}
                ---
                {kind: dump, id: d, instance: i, middleware: m, rules: "%s`t`{'table':'typed'}"}
                """.formatted(built, postgres.address(), mongo.url(DATABASE), name);
        try (Duckula duckula = new Duckula(folder)
                .env("zk", SharedServers.zookeeper().address())
                .env("rootpath", "/" + name)) {
            duckula.run(
                            "apply",
                            "-f",
                            Files.writeString(folder.resolve("specs.yaml"), specs)
                                    .toString())
                    .assertSuccess();
            duckula.run("run", "dump", "d").assertSuccess();
        }
        assertThat(documents("typed"))
                .singleElement()
                .asInstanceOf(InstanceOfAssertFactories.MAP)
                .containsAllEntriesOf(
                        Map.of("yes", "true", "tags", "{a,b}", "seen", "2024-02-29 01:00:00+00", "span", "1 day"));
    }

    private static Document person(long id, String name) {
        return new Document("_id", new Document("id", id)).append("id", id).append("name", name);
    }

    private static List<Document> documents(String collection) {
        try (MongoClient client = MongoClients.create(mongo.url(DATABASE))) {
            return client.getDatabase(DATABASE).getCollection(collection).find().into(new ArrayList<>());
        }
    }

    @Override
    protected ReceiverPlugin plugin() {
        return plugin;
    }

    @Override
    protected Options options() {
        return Options.of(Map.of("url", mongo.url(DATABASE) + "?serverSelectionTimeoutMS=2000"));
    }

    @Override
    protected Rule prepare(Table table) {
        return Rule.of(Map.of());
    }

    @Override
    protected Collection<Map<String, String>> stored(Table table) {
        return documents(table.name()).stream()
                .map(document -> document.keySet().stream()
                        .filter(field -> !field.equals("_id"))
                        .collect(Collectors.toMap(field -> field, field -> String.valueOf(document.get(field)))))
                .toList();
    }

    @Override
    protected void killTarget() {
        mongo.kill();
    }

    @Override
    protected void restartTarget() {
        mongo.restart();
    }
}
