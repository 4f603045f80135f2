package io.duckula.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.Ports;
import io.duckula.testkit.TestBatch;
import io.duckula.tls.TlsCodes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MysqlTargetIT extends JdbcContract {
    private static MysqlServer mysql;

    MysqlTargetIT() {
        super(Target.of(mysql));
    }

    @BeforeAll
    static void start() {
        mysql = MysqlServer.builder().option("--max-allowed-packet=1M").start();
    }

    @AfterAll
    static void stop() {
        if (mysql != null) {
            mysql.close();
        }
    }

    /** A change that duckula itself wrote to the server of this side. */
    private static Change echo(String side, Row before, Row after) {
        record Marked(String side, long commitTimeMillis, String position, String transactionId) implements Origin {
            @Override
            public String attribute(String name) {
                return name.equals("marker") ? side : null;
            }
        }
        return Change.of(Operation.UPDATE, before, after, new Marked(side, 0, "", ""), 1);
    }

    @Test
    void anEchoNeverReachesTheLeaderAndNeverSetsTheFollowerBack() throws Exception {
        target.run("CREATE TABLE ~.t (id INT PRIMARY KEY, n INT)");
        target.run("INSERT INTO ~.t VALUES (1, 5), (2, 1)");
        Table table = table("id int", "n int");
        Change stale = echo("leader", Row.of(table, "1", "1"), Row.of(table, "1", "2"));
        Change due = echo("leader", Row.of(table, "2", "1"), Row.of(table, "2", "2"));
        Change returning = echo("follower", Row.of(table, "2", "2"), Row.of(table, "2", "3"));

        assertThat(send(target.options("activeActive", "follower"), stale, due)).isEmpty();
        assertThat(send(target.options("activeActive", "leader"), returning)).isEmpty();

        assertThat(target.lines("SELECT * FROM ~.t ORDER BY id")).containsExactly("1|5", "2|2");
        assertThat(send(target.options("activeActive", "leader"), due).get(0)).hasMessageContaining("Both servers");
    }

    @Test
    void onlyARowThatIsItselfTooLargeForAPacketIsRefused() throws Exception {
        target.run("CREATE TABLE ~.t (id INT PRIMARY KEY, body LONGTEXT)");
        Table table = table("id int", "body text");
        String large = "汉'".repeat(150_000);

        Map<Integer, DuckulaException> failures = send(
                options(), insert(table, "1", large), insert(table, "2", large), insert(table, "3", large + large));

        assertThat(failures).containsOnlyKeys(2);
        assertThat(failures.get(2)).isInstanceOf(BadRowException.class).hasMessageContaining("max_allowed_packet");
        assertThat(target.lines("SELECT CHAR_LENGTH(body) FROM ~.t")).containsExactly("300000", "300000");
    }

    @Test
    void aTimestampKeepsItsInstantAndADatetimeItsClockWhateverTheTargetsZone() throws Exception {
        Table table = table("id int", "stamp timestamp", "wall datetime").toBuilder()
                .zone(ZoneId.of("Asia/Shanghai"))
                .build();
        target.run("CREATE TABLE ~.t (id INT PRIMARY KEY, stamp TIMESTAMP NULL, wall DATETIME)");
        mysql.execute("SET GLOBAL time_zone = '-05:00'");
        try {
            assertThat(send(options(), insert(table, "1", "1970-01-02 08:00:00", "1970-01-02 08:00:00")))
                    .isEmpty();
        } finally {
            mysql.execute("SET GLOBAL time_zone = DEFAULT");
        }

        assertThat(target.lines("SELECT UNIX_TIMESTAMP(stamp), wall FROM ~.t"))
                .containsExactly("86400|1970-01-02 08:00:00");
    }

    @Test
    void waitsForAReadOnlyServer() throws Exception {
        target.run("CREATE TABLE ~.t (id INT PRIMARY KEY)");
        mysql.execute("CREATE USER writer", "GRANT SELECT, INSERT, UPDATE, DELETE ON *.* TO writer");
        mysql.execute("SET GLOBAL read_only = ON");
        try {
            assertThat(send(target.options("user", "writer"), insert(table("id int"), "1"))
                            .get(0))
                    .isInstanceOf(RetriableException.class);
        } finally {
            mysql.execute("SET GLOBAL read_only = OFF");
        }
        assertThat(send(target.options("user", "writer"), insert(table("id int"), "1")))
                .isEmpty();
    }

    @Test
    void anotherServerAtTheSameAddressGetsNothingUntilTheHostHasSeenIt() throws Exception {
        target.run("CREATE TABLE ~.t (id INT PRIMARY KEY)");
        long serverId = mysql.queryLong("SELECT @@server_id");
        Change row = insert(table("id int"), "1");
        try (Receiver receiver = plugin().open(options(), context)) {
            mysql.restart();
            mysql.execute("SET GLOBAL server_id = " + (serverId + 1));

            assertThat(new TestBatch()
                            .add(row)
                            .sendTo(receiver)
                            .failures()
                            .get(0)
                            .code())
                    .isEqualTo(JdbcCodes.UNAVAILABLE);
            assertThat(new TestBatch().add(row).sendTo(receiver).failures().get(0))
                    .isInstanceOfSatisfying(
                            RetriableException.class,
                            failure -> assertThat(failure.code()).isEqualTo(JdbcCodes.SERVER_CHANGED));
            assertThat(target.lines("SELECT id FROM ~.t")).isEmpty();
            assertThat(new TestBatch().add(row).sendTo(receiver).failures()).isEmpty();
        } finally {
            mysql.execute("SET GLOBAL server_id = " + serverId);
        }
    }

    @Test
    void openingWritesNothing() {
        mysql.execute("DROP DATABASE IF EXISTS duckula_markers");

        plugin().open(target.options("activeActive", "leader"), context).close();

        assertThat(mysql.query("SHOW DATABASES LIKE 'duckula_markers'")).isEmpty();
    }

    @Test
    void triesTlsByItselfAndHonoursAnAuthority() throws Exception {
        assumeTrue(mysql.build().isMysql8OrLater(), "Only MySQL 8 makes certificates of its own");
        mysql.execute("CREATE USER secure REQUIRE SSL", "GRANT ALL ON *.* TO secure");
        Path certificates = Path.of(mysql.queryString("SELECT @@datadir"));
        String authority = certificates.resolve("ca.pem").toString();
        String stranger = certificates.resolve("client-cert.pem").toString();
        Change row = insert(table("id int"), "1");

        assertThat(send(target.options("user", "secure", "createTables", "true"), row))
                .isEmpty();
        assertThat(send(target.options("user", "secure", "tls.mode", "required", "tls.ca", authority), row))
                .isEmpty();
        assertThat(plugin().check(target.options("tls.mode", "required", "tls.ca", stranger), List.of()))
                .extracting(Finding::code)
                .containsExactly(TlsCodes.UNTRUSTED);
        assertThat(plugin().check(target.options("tls.ca", authority), List.of()))
                .extracting(Finding::code)
                .containsExactly(TlsCodes.UNTRUSTED);
    }

    /** MySQL 8 takes this option only when it makes its data folder. */
    @Test
    void namesFollowAServerThatFoldsThem() {
        try (MysqlServer folding = MysqlServer.builder(MysqlBuild.MARIADB)
                .option("--lower-case-table-names=1")
                .start()) {
            Table table = table("id int").toBuilder()
                    .rule(Rule.of(Map.of("dbtb", "Shop.Orders")))
                    .build();
            folding.execute("CREATE DATABASE shop", "CREATE TABLE shop.orders (id INT PRIMARY KEY)");
            Options options = Target.of(folding).options();

            assertThat(plugin().locate(options, List.of(table), unused -> null))
                    .extracting(Location::area)
                    .containsExactly("the table shop.orders");
            assertThat(plugin().check(options, List.of(table)))
                    .extracting(Finding::severity)
                    .containsOnly(Finding.Severity.OK);
        }
    }

    @Test
    void aUrlsNextHostStandsInForOneThatIsDown() throws Exception {
        String url = "jdbc:mysql:sequential://" + Ports.HOST + ":" + Ports.free() + "," + mysql.address();

        assertThat(send(target.options("url", url, "createTables", "true"), insert(table("id int"), "1")))
                .isEmpty();
        assertThat(target.lines("SELECT id FROM ~.t")).containsExactly("1");
    }

    @Test
    void keysThatOnlyTheTargetHoldsEqualNeitherOverwriteNorDeleteEachOther() throws Exception {
        target.run("CREATE TABLE ~.t (name VARCHAR(20) COLLATE utf8mb4_bin, n INT, PRIMARY KEY (name(5)))");
        Table table = table("name varchar(20)", "n int");
        assertThat(send(options(), insert(table, "a", "1"), insert(table, "longer", "2")))
                .isEmpty();

        for (String alike : List.of("a ", "longest")) {
            assertThat(send(options(), insert(table, alike, "9")).get(0))
                    .isInstanceOf(BadRowException.class)
                    .hasMessageContaining("PRIMARY");
            assertThat(send(
                            options(),
                            Change.of(Operation.DELETE, Row.of(table, alike, "9"), null, Origin.of(0, "", ""), 1)))
                    .isEmpty();
        }

        assertThat(target.lines("SELECT * FROM ~.t ORDER BY n")).containsExactly("a|1", "longer|2");
    }

    @Test
    void anEnumsErrorValueArrivesAndLetsNothingElseBeCut() throws Exception {
        target.run(
                "CREATE TABLE ~.t (id INT PRIMARY KEY, state ENUM('a', 'b'), n TINYINT, seen DATETIME ON UPDATE CURRENT_TIMESTAMP)");
        Table table = table("id int").toBuilder()
                .columns(List.of(
                        column("id int"),
                        column("state enum('a','b')").toBuilder()
                                .labels(List.of("a", "b"))
                                .build(),
                        column("n int"),
                        column("seen datetime")))
                .build();

        assertThat(send(
                        options(),
                        insert(table, "1", "", "5", "2020-01-01 00:00:00"),
                        insert(table, "2", "", "500", null)))
                .containsOnlyKeys(1);

        assertThat(target.lines("SELECT id, state + 0, n, seen FROM ~.t")).containsExactly("1|0|5|2020-01-01 00:00:00");
    }

    @Test
    void aTriggerThatTheUserCannotSeeCommitsNothing() throws Exception {
        target.run("CREATE TABLE ~.t (id INT PRIMARY KEY, n INT)");
        target.run("CREATE TRIGGER ~.late BEFORE UPDATE ON ~.t FOR EACH ROW SET NEW.n = IF(NEW.n > 5, 0, NEW.n)");
        mysql.execute(
                "CREATE USER blind", "GRANT SELECT, INSERT, UPDATE, DELETE ON " + target.schema() + ".* TO blind");
        Table table = table("id int", "n int");
        assumeTrue(mysql.build().isMysql8OrLater(), "MariaDB shows triggers to those who may write");

        assertThat(send(target.options("user", "blind"), insert(table, "1", "1"), insert(table, "1", "2")))
                .isEmpty();
        assertThat(send(target.options("user", "blind"), insert(table, "1", "7"))
                        .get(0)
                        .code())
                .isEqualTo(JdbcCodes.TRIGGER);
        assertThat(target.lines("SELECT n FROM ~.t")).containsExactly("2");

        assertThat(send(target.options("onTrigger", "fire"), insert(table, "1", "7")))
                .isEmpty();
        assertThat(target.lines("SELECT n FROM ~.t")).containsExactly("0");
    }

    @Test
    void theLeaderKeepsTheRowThatAConflictLoses() throws Exception {
        target.run("CREATE TABLE ~.t (id INT PRIMARY KEY, n INT)");
        target.run("INSERT INTO ~.t VALUES (1, 5), (2, 1)");
        Table table = table("id int", "n int");
        Function<String, Change> update = id ->
                Change.of(Operation.UPDATE, Row.of(table, id, "1"), Row.of(table, id, "2"), Origin.of(0, "", ""), 1);

        assertThat(send(
                        target.options("activeActive", "leader"),
                        update.apply("1"),
                        update.apply("2"),
                        update.apply("1")))
                .isEmpty();

        assertThat(target.lines("SELECT * FROM ~.t ORDER BY id")).containsExactly("1|2", "2|2");
        assertThat(target.lines("SELECT lost_row FROM duckula_markers.conflicts WHERE table_name = '~.t'"))
                .containsExactly("{\"n\": \"5\", \"id\": \"1\"}");
    }

    @Test
    void waitsForAServerInOfflineMode() throws Exception {
        assumeTrue(mysql.build().isMysql8OrLater(), "MariaDB has no such mode");
        mysql.execute("CREATE USER early", "SET GLOBAL offline_mode = ON");
        try {
            assertThatThrownBy(() -> send(target.options("user", "early")))
                    .isInstanceOf(RetriableException.class)
                    .hasMessageContaining("offline");
        } finally {
            mysql.execute("SET GLOBAL offline_mode = OFF");
        }
    }

    /** MySQL Router greets a client with this error while it has no server. */
    @Test
    void waitsForARouterWithoutAServer() throws Exception {
        try (ServerSocket router = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            CompletableFuture.runAsync(() -> {
                byte[] message = "Can't connect to remote MySQL server".getBytes(UTF_8);
                try (Socket client = router.accept()) {
                    client.getOutputStream()
                            .write(ByteBuffer.allocate(7 + message.length)
                                    .order(ByteOrder.LITTLE_ENDIAN)
                                    .putInt(3 + message.length)
                                    .put((byte) 0xff)
                                    .putShort((short) 2003)
                                    .put(message)
                                    .array());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });

            assertThatThrownBy(() ->
                            send(target.options("url", "jdbc:mysql://" + Ports.HOST + ":" + router.getLocalPort())))
                    .isInstanceOf(RetriableException.class)
                    .hasMessageContaining("remote MySQL server");
        }
    }

    @Test
    void aBatchLeavesWhatItsChangesLeaveOneByOne() throws Exception {
        target.run("CREATE TABLE ~.t (id INT PRIMARY KEY, n INT, own INT)");
        Table table = table("id int", "n int");
        Random random = new Random(22);
        Map<Integer, String> expected = new TreeMap<>();
        for (int round = 0; round < 5; round++) {
            target.run("UPDATE ~.t SET own = 1");
            expected.replaceAll((id, line) -> line.replaceFirst("[^|]*$", "1"));
            Change[] changes = new Change[900];
            for (int n = 0; n < changes.length; n++) {
                int id = random.nextInt(600);
                boolean deletes = random.nextInt(4) == 0;
                changes[n] = deletes
                        ? Change.of(Operation.DELETE, Row.of(table, "" + id, "0"), null, Origin.of(0, "", ""), 1)
                        : insert(table, "" + id, "" + n);
                expected.put(
                        id, id + "|" + n + "|" + expected.getOrDefault(id, "0").replaceFirst(".*\\|", ""));
                if (deletes) {
                    expected.remove(id);
                }
            }
            assertThat(send(options(), changes)).isEmpty();
            assertThat(target.lines("SELECT id, n, IFNULL(own, 0) FROM ~.t ORDER BY id"))
                    .containsExactlyElementsOf(expected.values());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {300, 1700})
    void aLoadOnTwoConnectionsStillNamesItsBadRow(int bad) throws Exception {
        target.run("CREATE TABLE ~.t (id INT PRIMARY KEY, n INT CHECK (n >= 0))");
        Table table = table("id int", "n int");
        IntFunction<Change[]> load = refused -> IntStream.range(0, 2000)
                .mapToObj(id -> Change.of(
                        Operation.READ,
                        null,
                        Row.of(table, "" + id, id == refused ? "-1" : "1"),
                        Origin.of(0, "", ""),
                        1))
                .toArray(Change[]::new);

        Map<Integer, DuckulaException> failures = send(options(), load.apply(bad));
        assertThat(Collections.min(failures.keySet())).isEqualTo(bad);
        assertThat(failures.get(bad)).isInstanceOf(BadRowException.class);
        assertThat(target.lines("SELECT COUNT(*) FROM ~.t WHERE id <= " + bad)).containsExactly("" + bad);

        assertThat(send(options(), load.apply(-1))).isEmpty();
        assertThat(target.lines("SELECT SUM(n) FROM ~.t")).containsExactly("2000");
    }
}
