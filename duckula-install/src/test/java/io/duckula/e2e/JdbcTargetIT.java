package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.SandboxException;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tasks from one MySQL into another. */
class JdbcTargetIT {
    /** It would also pick the markers, but not the tables that other tests leave on one of the servers. */
    private static final String PAIR = "pair|duckula.*`*`{}";

    private static final Pattern CASES = Pattern.compile("(0[1-9]|1[0-4]|35|36)-.*");
    private static final String ROWS = "(id INT PRIMARY KEY, code INT UNIQUE, n INT, f FLOAT, note VARCHAR(9))";
    private static final String SPECS = """
            {kind: instance, id: %1$s, hosts: ['%2$s'], user: root, timeZone: America/New_York}
            ---
            {kind: middleware, id: %1$s, type: jdbc, url: 'jdbc:mysql://%3$s', user: root, %4$s}
            ---
            {kind: task, id: %1$s, instance: %1$s, middleware: %1$s, rules: "%5$s"}
            """;

    private static MysqlServer left;
    private static MysqlServer right;

    @TempDir
    Path folder;

    private Duckula duckula;

    @BeforeAll
    static void startServers() {
        left = MysqlServer.start();
        right = MysqlServer.builder().serverId(2).start();
    }

    @AfterAll
    static void stopServers() {
        Stream.of(left, right).filter(Objects::nonNull).forEach(MysqlServer::close);
    }

    @BeforeEach
    void prepare() {
        duckula = new Duckula(folder)
                .env("zk", SharedServers.zookeeper().address())
                .env("rootpath", SharedServers.uniqueName("/jdbc"));
    }

    @AfterEach
    void stopTasks() {
        duckula.close();
    }

    private Duckula.Running start(String task, MysqlServer from, MysqlServer to, String options, String rules)
            throws IOException {
        Path specs = Files.writeString(
                folder.resolve(task + ".yaml"), SPECS.formatted(task, from.address(), to.address(), options, rules));
        duckula.run("apply", "-f", specs.toString()).assertSuccess();
        return run(task);
    }

    private Duckula.Running run(String task) {
        return duckula.start("run", "task", task).awaitStderr("Reading MySQL");
    }

    @Test
    void theCasesLeaveBothPreparedAndCreatedTablesEqualToTheSource() throws IOException {
        Map<String, byte[]> scripts = cases();
        StringJoiner intoCreated = new StringJoiner("&");
        for (Map.Entry<String, byte[]> script : scripts.entrySet()) {
            String database = script.getKey();
            left.execute("CREATE DATABASE " + database);
            right.execute("CREATE DATABASE " + database, "CREATE DATABASE made_" + database);
            right.runScript(database, script.getValue());
            tablesOf(right, database).forEach(table -> right.execute("TRUNCATE " + database + "." + table));
            intoCreated.add(database + "`*`{'dbtb':'made_" + database + ".*'}");
        }

        Duckula.Running prepared = start("prepared", left, right, "createTables: false", "case..`*`{}");
        Duckula.Running created = start("created", left, right, "createTables: true", intoCreated.toString());

        scripts.forEach(left::runScript);

        for (String database : scripts.keySet()) {
            awaitEqual(database, database, prepared);
            awaitEqual(database, "made_" + database, created);
        }
        assertThat(duckula.run("status", "--json").assertSuccess().stdout()).doesNotContain("jdbc-");
    }

    private static Map<String, byte[]> cases() throws IOException {
        Map<String, byte[]> scripts = new TreeMap<>();
        try (Stream<Path> all = Files.list(Path.of("src/test/resources/cases"))) {
            for (Path script : all.toList()) {
                Matcher name = CASES.matcher(script.getFileName().toString());
                if (name.matches()
                        && (left.build().isMysql8OrLater()
                                || !Files.readString(script).contains("-- needs: mysql8"))) {
                    scripts.put("case" + name.group(1), Files.readAllBytes(script));
                }
            }
        }
        return scripts;
    }

    @Test
    @Tag("long")
    void twoServersThatFeedEachOtherComeToRestEqual() throws IOException {
        for (MysqlServer server : List.of(left, right)) {
            server.execute(
                    "CREATE DATABASE pair",
                    "CREATE TABLE pair.unique_too " + ROWS,
                    "CREATE TABLE pair.plain " + ROWS.replace(" UNIQUE", ""),
                    "CREATE TABLE pair.counter (id INT PRIMARY KEY, n INT)",
                    "INSERT INTO pair.counter VALUES (1, 0)");
        }
        Duckula.Running down = start("down", left, right, "activeActive: follower", PAIR);
        Duckula.Running up = start("up", right, left, "activeActive: leader", PAIR);

        writeToBoth(1);
        awaitRest(down, up);
        down.sigterm();
        up.sigterm();
        writeToBoth(2);
        awaitRest(run("down"), run("up"));

        assertThat(left.queryLong("SELECT n FROM pair.counter"))
                .as("a row that only the follower writes loses no update")
                .isEqualTo(600);
    }

    private static void writeToBoth(int seed) {
        CompletableFuture<Void> leader = CompletableFuture.runAsync(() -> write(left, writes(seed, false)));
        write(right, writes(-seed, true));
        leader.join();
    }

    /** Repeats a statement that lost a deadlock to a task, as an application would. */
    private static void write(MysqlServer server, List<String> writes) {
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            for (int next = 0; next < writes.size(); next++) {
                try {
                    statement.execute(writes.get(next));
                } catch (SQLTransactionRollbackException deadlock) {
                    next--;
                }
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    /** Few keys and few values, so that writes conflict, and rows return to what they were. */
    private static List<String> writes(int seed, boolean counting) {
        Random random = new Random(seed);
        List<String> writes = new ArrayList<>();
        for (int step = 0; step < 300; step++) {
            String table = random.nextBoolean() ? "pair.plain" : "pair.unique_too";
            int id = random.nextInt(20);
            int other = random.nextInt(20);
            writes.add(
                    switch (random.nextInt(5)) {
                        case 0 -> "DELETE FROM %s WHERE id = %s".formatted(table, id);
                        case 1 -> "UPDATE %s SET n = 1 - n WHERE id = %s".formatted(table, id);
                        case 2 -> "UPDATE IGNORE %s SET id = %s WHERE id = %s".formatted(table, other, id);
                        default -> "REPLACE INTO %s VALUES (%s, %s, 0, 0.1, 'é')".formatted(table, id, other);
                    });
            if (counting) {
                writes.add("UPDATE pair.counter SET n = n + 1");
            }
        }
        return writes;
    }

    private void awaitRest(Duckula.Running down, Duckula.Running up) {
        AtomicReference<String> last = new AtomicReference<>();
        await().atMost(TaskRig.PATIENCE).during(Duration.ofSeconds(2)).untilAsserted(() -> {
            String positions = left.position() + " " + right.position();
            assertThat(last.getAndSet(positions)).isEqualTo(positions);
            assertThat(content(right, "pair", "pair"))
                    .as("%s%s", down.stderr(), up.stderr())
                    .isEqualTo(content(left, "pair", "pair"));
        });
    }

    private static void awaitEqual(String source, String target, Duckula.Running task) {
        Map<String, List<String>> expected = content(left, source, source);
        assertThat(expected).isNotEmpty();
        await().atMost(TaskRig.PATIENCE)
                .ignoreExceptionsInstanceOf(SandboxException.class)
                .failFast(() -> assertThat(task.isAlive()).as(task.stderr()).isTrue())
                .untilAsserted(() ->
                        assertThat(content(right, target, source)).as(target).isEqualTo(expected));
    }

    private static List<String> tablesOf(MysqlServer server, String database) {
        return server.query("SHOW TABLES FROM " + database).stream()
                .map(row -> row.get(0))
                .toList();
    }

    /** The stored bytes of every value in the tables that {@code model} has on the left. */
    private static Map<String, List<String>> content(MysqlServer server, String database, String model) {
        Map<String, List<String>> content = new TreeMap<>();
        for (String table : tablesOf(left, model)) {
            String columns = left.query("SHOW COLUMNS FROM " + model + "." + table).stream()
                    .map(column -> exactly(column.get(0), column.get(1)))
                    .collect(Collectors.joining(", "));
            content.put(
                    table,
                    server.query("SELECT " + columns + " FROM " + database + "." + table).stream()
                            .map(Object::toString)
                            .sorted()
                            .toList());
        }
        return content;
    }

    private static String exactly(String column, String type) {
        String bytes = "HEX(CAST(`" + column + "` AS BINARY))";
        // The text of these does not tell all their values apart.
        return type.matches("(?s)(enum|set|float).*") ? bytes + ", `" + column + "` * 1e0" : bytes;
    }
}
