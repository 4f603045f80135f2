package io.duckula.redis;

import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.RetriableException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;

/** The server that takes writes, through outages and failovers. One thread uses it, and any may close it. */
final class Master implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Master.class);

    /** A deposed master goes on taking writes for a while, and then discards them. */
    private static final long SENTINEL_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final String SERVER_NOTE = "redis-server";

    private final RedisSettings settings;
    private final PluginContext context;
    private final ClientFence fence;
    private volatile @Nullable RedisConnection connection;
    private volatile boolean closed;
    private @Nullable String lastServer;

    private long askedSentinelsAt;

    /** Returns once the server has answered. */
    Master(RedisSettings settings, PluginContext context) {
        this.settings = settings;
        this.context = context;
        this.fence = new ClientFence(settings, context);
        connect();
    }

    /** Sends commands, and returns what waits for their success. It must be run before the next are sent. */
    Runnable send(List<CommandArguments> commands) {
        RedisConnection used = current();
        int count = commands.size();
        orDisconnect(() -> {
            used.send(commands);
            return used;
        });
        return () -> orDisconnect(() -> used.replies(count, error -> true));
    }

    Object call(CommandArguments command) {
        RedisConnection used = current();
        return orDisconnect(() -> used.call(command));
    }

    private RedisConnection current() {
        RedisConnection open = connection;
        if (open != null && fence.isCurrent() && !isDeposed(open)) {
            return open;
        }
        disconnect();
        return connect();
    }

    private <T> T orDisconnect(Supplier<T> exchange) {
        try {
            return exchange.get();
        } catch (DuckulaException e) {
            disconnect();
            throw e;
        }
    }

    private boolean isDeposed(RedisConnection current) {
        if (settings.url().master() == null || System.nanoTime() - askedSentinelsAt < SENTINEL_INTERVAL_NANOS) {
            return false;
        }
        try {
            HostAndPort master = RedisConnection.findMaster(settings);
            return !master.equals(current.address());
        } catch (RetriableException e) {
            LOG.debug("No Sentinel answers, so writes go on to {}", current, e);
            return false;
        } finally {
            askedSentinelsAt = System.nanoTime();
        }
    }

    private RedisConnection connect() {
        RedisConnection opened = RedisConnection.toMaster(settings);
        askedSentinelsAt = System.nanoTime();
        connection = opened;
        try {
            if (closed) {
                throw new RetriableException(
                        RedisCodes.UNAVAILABLE, "The connection to " + opened + " was closed.", "Start the job again.");
            }
            noteServer(ServerInfo.of(opened));
            fence.establish(opened);
            return opened;
        } catch (RuntimeException e) {
            disconnect();
            throw e;
        }
    }

    private void noteServer(ServerInfo server) {
        String earlier = lastServer == null ? context.recall(SERVER_NOTE) : lastServer;
        if (earlier != null && server.mayHaveLostWritesOf(earlier)) {
            context.drifted(
                    "redis-restart",
                    "Redis failed over or restarted. The server at " + server.address()
                            + " may lack writes that were acknowledged.",
                    "Run `duckula resync` for the job.");
        }
        if (!server.identity().equals(earlier)) {
            context.remember(SERVER_NOTE, server.identity());
        }
        lastServer = server.identity();
    }

    private void disconnect() {
        RedisConnection current = connection;
        connection = null;
        if (current != null) {
            current.close();
        }
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }
}
