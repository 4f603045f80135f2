package io.duckula.bench.harness;

import io.duckula.sandbox.Folders;
import io.duckula.sandbox.KafkaServer;
import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.ZookeeperServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** The servers and files that measures share. Each is made when it is first asked for, and lasts until the lab is closed. */
public final class Lab implements AutoCloseable {
    private final Plan plan;
    private final Path scratch;
    private final Map<Class<?>, Object> shared = new HashMap<>();
    private final Deque<AutoCloseable> newestFirst = new ArrayDeque<>();
    private int names;

    public Lab(Plan plan) throws IOException {
        this.plan = plan;
        this.scratch = Files.createTempDirectory("duckula-bench-");
    }

    public Plan plan() {
        return plan;
    }

    public MysqlServer mysql() {
        return shared(MysqlServer.class, () -> mysqlSettings().start());
    }

    /** The settings of every MySQL in the benchmark, be it a source or a target. */
    public static MysqlServer.Builder mysqlSettings() {
        return MysqlServer.builder(MysqlBuild.MYSQL_8_4)
                .option("--innodb-buffer-pool-size=512M")
                .option("--innodb-redo-log-capacity=512M")
                .option("--innodb-flush-log-at-trx-commit=0")
                // Not every contender would use TLS, and all must read the same bytes.
                .option("--tls-version=")
                // For Canal.
                .option("--mysql-native-password=ON")
                .option("--connect-timeout=120");
    }

    public ZookeeperServer zooKeeper() {
        return shared(ZookeeperServer.class, ZookeeperServer::start);
    }

    public KafkaServer kafka() {
        return shared(KafkaServer.class, () -> KafkaServer.builder().optimized().start());
    }

    /** The packaged command line, on the shared ZooKeeper. */
    public Duckula duckula() {
        return shared(Duckula.class, () -> new Duckula(plan, folder("data"), zooKeeper()));
    }

    /** The lab's one object of this type. If it can be closed, that happens with the lab. */
    public <T> T shared(Class<T> type, Supplier<T> maker) {
        Object existing = shared.get(type);
        if (existing != null) {
            return type.cast(existing);
        }
        T made = maker.get();
        shared.put(type, made);
        if (made instanceof AutoCloseable closeable) {
            newestFirst.push(closeable);
        }
        return made;
    }

    /** A name that is not yet taken, for a job, a topic or an index. */
    public String uniqueName(String prefix) {
        return prefix + "-" + ++names;
    }

    /** A new, empty folder. */
    public Path folder(String prefix) {
        try {
            return Files.createDirectory(scratch.resolve(uniqueName(prefix)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Tells the user what is going on. Standard output is kept for the report. */
    public void progress(String line) {
        System.err.printf(Locale.ROOT, "%tT %s%n", System.currentTimeMillis(), line);
    }

    @Override
    public void close() throws IOException {
        for (AutoCloseable resource : newestFirst) {
            try {
                resource.close();
            } catch (Exception e) {
                progress("Cannot close " + resource + ": " + e);
            }
        }
        Folders.delete(scratch);
    }
}
