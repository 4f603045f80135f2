package io.duckula.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.common.Installation;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;
import io.duckula.sandbox.KafkaServer;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.SandboxException;
import io.duckula.sandbox.SearchServer;
import io.duckula.sandbox.ZookeeperServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs sample flows from MySQL into Kafka and Elasticsearch on throwaway servers until it is stopped, and shows what arrives. */
public final class Demo {
    private static final Code SERVERS = Code.of("demo-servers");
    private static final String TOPIC = "demo";
    private static final List<String> INDEXES = List.of("demo_join", "demo_join_kafka");
    private static final List<SpecKey> JOBS = List.of(
            new SpecKey(Kind.TASK, "direct"), new SpecKey(Kind.TASK, "users"), new SpecKey(Kind.CONSUMER, "users"));
    private static final Duration TRICKLE = Duration.ofSeconds(1);
    private static final int CHANGES_PER_COUNT = 5;
    private static final int CHANGES_PER_REMINDER = 15;
    private static final Pattern COUNT = Pattern.compile("\"count\":([0-9]+)");
    private static final String USERS_IN_LISBON =
            "{\"query\":{\"has_child\":{\"type\":\"user_addr:user_id\",\"query\":{\"term\":{\"addr\":\"Lisbon\"}}}}}";

    private final Installation installation;
    private final PrintWriter out;
    private volatile boolean stopped;

    public Demo(Installation installation, PrintWriter out) {
        this.installation = installation;
        this.out = out;
    }

    /** Returns once stopped, with every server ended and its files removed. */
    public void run() {
        out.println(
                "Starting MySQL, ZooKeeper, Kafka and Elasticsearch. The first run downloads them, which takes a few minutes.");
        // With the user's own key, commands in another terminal can log in to the demo's ZooKeeper.
        Map<String, String> key = new Secrets(System.getenv(), installation.data()).keyVariables();
        try (MysqlServer mysql = start(MysqlServer::start);
                ZookeeperServer zookeeper = start(ZookeeperServer::start);
                KafkaServer kafka = start(KafkaServer::start);
                SearchServer search = start(SearchServer::start);
                ZooKeeperSession session = ZooKeeperSession.open(
                        ZooKeeperSettings.resolve(zookeeper.address(), System.getenv(), installation.conf()))) {
            SampleData data = SampleData.create(mysql);
            SampleOrders orders = SampleOrders.create(mysql, search, out);
            String yaml = template()
                    .replace("$MYSQL", mysql.address())
                    .replace("$KAFKA", kafka.address())
                    .replace("$SEARCH", search.url())
                    .replace("$START", mysql.position());
            try (DemoFolder folder = new DemoFolder(installation);
                    DemoConsole console = start(() -> new DemoConsole(session, folder.installation(), key));
                    TopicPrinter topic = new TopicPrinter(kafka.address(), TOPIC, out)) {
                console.start(yaml, JOBS);
                introduce(yaml, mysql, zookeeper, search);
                out.printf("%s%n%n", console.invitation());
                for (int changes = 1; !stopped; changes++) {
                    data.change();
                    orders.advance();
                    topic.printFor(TRICKLE);
                    if (changes % CHANGES_PER_COUNT == 0) {
                        printCounts(search);
                    }
                    if (changes % CHANGES_PER_REMINDER == 0) {
                        out.println(console.invitation());
                    }
                }
            }
        } catch (CancellationException whileStarting) {
            out.println("Stopped while starting.");
        } catch (SandboxException e) {
            throw new FatalException(
                    SERVERS,
                    "The demo's servers cannot run: " + e.getMessage(),
                    "See contributing/development.md for what they need.",
                    e);
        }
        out.println("The servers and their files are gone.");
    }

    private <S> S start(Supplier<S> server) {
        if (stopped) {
            throw new CancellationException();
        }
        return server.get();
    }

    private static String template() {
        try (InputStream in = requireNonNull(Demo.class.getResourceAsStream("specs.yaml"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void introduce(String yaml, MysqlServer mysql, ZookeeperServer zookeeper, SearchServer search) {
        out.printf("%nThe jobs run on these specs:%n%n%s%nTry, in another terminal:%n%n", yaml.indent(2));
        out.printf("  ./duckula status --zk %s%n", zookeeper.address());
        out.printf("  ./duckula verify task direct --zk %s%n", zookeeper.address());
        out.printf("  %s --no-defaults -h127.0.0.1 -P%s -uroot test%n", mysql.client(), mysql.port());
        out.printf(
                "  curl -s '%s/%s/_search?pretty' -H 'Content-Type: application/json' \\%n    -d '%s'%n",
                search.url(), INDEXES.get(0), USERS_IN_LISBON);
        out.printf("%nChanges, as read back from the Kafka topic '%s'. Ctrl-C ends everything.%n%n", TOPIC);
    }

    private void printCounts(SearchServer search) {
        StringJoiner counts = new StringJoiner(", ", "      users with an address in Lisbon: ", "");
        for (String index : INDEXES) {
            search.request("POST", "/" + index + "/_refresh", "");
            Matcher count = COUNT.matcher(search.request("POST", "/" + index + "/_count", USERS_IN_LISBON));
            counts.add((count.find() ? count.group(1) : "unknown") + " in " + index);
        }
        out.println(counts);
    }

    /** Safe from any thread. */
    public void stop() {
        stopped = true;
    }
}
