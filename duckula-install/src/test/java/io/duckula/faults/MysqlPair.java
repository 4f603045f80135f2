package io.duckula.faults;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** A primary and its asynchronous replica, which can change roles. */
final class MysqlPair implements AutoCloseable {
    private final List<Proxy> proxies = List.of(new Proxy(), new Proxy());
    private final List<MysqlServer> servers = new CopyOnWriteArrayList<>();
    private final ReadWriteLock roles = new ReentrantReadWriteLock(true);
    private volatile int primary;
    private List<String> newFiles = List.of();

    void start() {
        for (Proxy proxy : proxies) {
            MysqlServer server = MysqlServer.builder()
                    .serverId(servers.size() + 1)
                    .option("--relay-log-recovery=ON")
                    .option("--performance-schema=OFF")
                    .start();
            servers.add(server);
            proxy.leadTo(server.port());
            assumeTrue(server.gtid() && server.build() != MysqlBuild.MARIADB, "The harness needs MySQL with GTIDs");
        }
        // Makes the replica's files and offsets differ from the primary's.
        replica().execute("FLUSH BINARY LOGS", "FLUSH BINARY LOGS");
        replica().replicateFrom(primary());
    }

    MysqlServer primary() {
        return servers.get(primary);
    }

    MysqlServer replica() {
        return servers.get(1 - primary);
    }

    List<Proxy> proxies() {
        return proxies;
    }

    /** Whoever writes holds this, so that the roles do not change meanwhile. */
    Lock writing() {
        return roles.readLock();
    }

    /**
     * Kills the primary and promotes the replica, which first gets every transaction, as semi-synchronous replication
     * would ensure. Jobs may be anywhere behind.
     */
    void failOver() {
        roles.writeLock().lock();
        try {
            awaitReplicated();
            primary().kill();
            replica().stopReplicating();
            primary = 1 - primary;
        } finally {
            roles.writeLock().unlock();
        }
    }

    /** Brings the former primary back as the replica. */
    void rejoin() {
        replica().restart();
        replica().replicateFrom(primary());
    }

    /** Has both servers begin a new file, and returns transactions that include all of the earlier files. */
    String rotateLogs() {
        servers.forEach(server -> server.execute("FLUSH LOCAL BINARY LOGS"));
        newFiles =
                servers.stream().map(server -> server.position().split(":")[0]).toList();
        String gtids = primary().gtidSet();
        awaitReplicated();
        return gtids;
    }

    /** Removes the files from before {@link #rotateLogs}. A server keeps one that is being read, so that is tried again. */
    void purgeLogs() {
        for (int index = 0; index < servers.size(); index++) {
            MysqlServer server = servers.get(index);
            String file = newFiles.get(index);
            Waits.within(Duration.ofSeconds(10), () -> {
                server.execute("PURGE BINARY LOGS TO '" + file + "'");
                return server.query("SHOW BINARY LOGS").get(0).get(0).equals(file);
            });
        }
    }

    void awaitReplicated() {
        String wait = "SELECT WAIT_FOR_EXECUTED_GTID_SET('" + primary().gtidSet() + "', 1)";
        Waits.until("the replica has caught up", () -> replica().queryLong(wait) == 0);
    }

    @Override
    public void close() {
        servers.forEach(MysqlServer::close);
    }
}
