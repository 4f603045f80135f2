package io.duckula.redis;

import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Index;
import io.duckula.plugin.receiver.Inspector;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.receiver.ReceiverPlugin.Payload;
import io.duckula.plugin.receiver.TargetKind;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;

/** Registers the receiver {@code redis}. */
public final class RedisPlugin implements ReceiverPlugin {
    private final String instance;

    public RedisPlugin() {
        this("");
    }

    private RedisPlugin(String instance) {
        this.instance = instance;
    }

    @Override
    public ReceiverPlugin forJob(List<Index> indexes, String jobsInstance) {
        return new RedisPlugin(jobsInstance);
    }

    @Override
    public String name() {
        return "redis";
    }

    @Override
    public int apiVersion() {
        return API_VERSION;
    }

    @Override
    public Payload payload() {
        return Payload.EITHER;
    }

    @Override
    public TargetKind targetKind() {
        return TargetKind.KEYED;
    }

    /** Like a log, a cache is neither loaded unasked nor repaired. */
    @Override
    public TargetKind targetKind(Rule rule) {
        return KeyLayout.of(rule).holdsRows() ? TargetKind.KEYED : TargetKind.LOG;
    }

    @Override
    public @Nullable String identify(Options options) {
        RedisSettings settings = new RedisSettings(options);
        try (RedisConnection connection = RedisConnection.toMaster(settings)) {
            String run = ServerInfo.of(connection).run();
            return run.isEmpty() ? null : run + "/" + settings.url().database();
        }
    }

    @Override
    public List<Finding> validate(Options options) {
        return RedisSettings.findings(options);
    }

    @Override
    public List<Finding> validateRule(Rule rule) {
        return Finding.faultOf(() -> KeyLayout.of(rule));
    }

    @Override
    public List<Finding> check(Options options, List<Table> tables) {
        List<Finding> findings = new ArrayList<>();
        Set<String> streams = new LinkedHashSet<>();
        boolean holdsRows = false;
        for (Table table : tables) {
            try {
                TableKeys keys = new TableKeys(table, instance);
                holdsRows |= keys.layout().holdsRows();
                if (keys.type() == KeyLayout.Type.STREAM && keys.isFixed()) {
                    streams.add(keys.prefix());
                }
            } catch (FatalException e) {
                findings.add(Finding.error(e));
            }
        }
        try {
            checkServer(new RedisSettings(options), List.copyOf(streams), holdsRows, findings);
        } catch (DuckulaException e) {
            findings.add(Finding.error(e));
        }
        return findings;
    }

    private static void checkServer(
            RedisSettings settings, List<String> streams, boolean holdsRows, List<Finding> findings) {
        HostAndPort master = RedisConnection.findMaster(settings);
        settings.tlsWarning(Stream.concat(settings.url().hosts().stream(), Stream.of(master))
                        .toList())
                .ifPresent(findings::add);
        try (RedisConnection connection = RedisConnection.to(settings, master)) {
            findings.add(Finding.ok(connection + " answers."));
            ServerInfo server = ServerInfo.of(connection);
            findings.addAll(server.findings());
            if (holdsRows) {
                server.requireNoEviction();
            }
            if (settings.fence()) {
                ClientFence.requireGrants(connection);
            }
            List<Object> types = typesOf(streams, connection);
            for (int index = 0; index < types.size(); index++) {
                // Redis would find this out in mid-transaction, and still run the commands after it.
                if (!List.of("none", "stream").contains(RedisConnection.text(types.get(index)))) {
                    findings.add(Finding.error(
                            RedisCodes.WRONG_TYPE,
                            "The Redis key " + streams.get(index) + " is not a stream.",
                            "Remove the key that is in the way, or use another name."));
                }
            }
        }
    }

    private static List<Object> typesOf(List<String> keys, RedisConnection connection) {
        try {
            return connection.pipeline(keys.stream()
                    .map(key -> new CommandArguments(Command.TYPE).add(key))
                    .toList());
        } catch (FatalException notAllowed) {
            return List.of();
        }
    }

    @Override
    public List<@Nullable Location> locate(
            Options options, List<Table> tables, Function<Table, @Nullable Location> recordKeys) {
        List<@Nullable Location> locations = new ArrayList<>();
        for (Table table : tables) {
            try {
                locations.add(new TableKeys(table, instance).location());
            } catch (FatalException refusedByCheck) {
                locations.add(null);
            }
        }
        return locations;
    }

    @Override
    public Receiver open(Options options, PluginContext context) {
        RedisSettings settings = new RedisSettings(options);
        return new RedisReceiver(new Master(settings, context), settings.streamLength(), instance);
    }

    @Override
    public Inspector inspect(Options options) {
        return new RedisInspector(new RedisSettings(options), null, instance);
    }

    @Override
    public Inspector inspect(Options options, PluginContext context) {
        RedisSettings settings = new RedisSettings(options);
        return new RedisInspector(settings, new ClientFence(settings, context), instance);
    }
}
