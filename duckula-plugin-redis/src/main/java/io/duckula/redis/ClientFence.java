package io.duckula.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Fence;
import io.duckula.plugin.PluginContext;
import java.net.URLEncoder;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;

/**
 * Keeps out what was sent on other connections: those of the job's former owners, and this writer's own earlier ones. Such
 * a write may be held up in the network or in a frozen process, and Redis has no versions to keep it from overwriting a
 * later one. So each connection has a name, and the server drops the outdated ones before the first write on a new one.
 * One thread uses it.
 */
final class ClientFence {
    private static final Pattern CLIENT = Pattern.compile("(?m)^id=(\\d+) .*? name=(([^:\\s]+):\\S+)");

    private final Fence fence;
    private final boolean enabled;
    private final String suffix;
    private long epoch;

    ClientFence(RedisSettings settings, PluginContext context) {
        this.enabled = settings.fence();
        this.fence = enabled ? context.fence() : Fence.unowned();
        this.suffix = ":" + URLEncoder.encode(context.jobName(), UTF_8) + ":" + UUID.randomUUID();
    }

    /** Throws {@link FatalException} unless the user may run all that a fence needs. It ends no session. */
    static void requireGrants(RedisConnection connection) {
        call(connection, client("SETNAME").add("duckula-check"));
        call(connection, client("LIST").add("TYPE").add("replica"));
        call(connection, client("KILL").add("ID").add(Long.MAX_VALUE));
        call(connection, client("ID"));
    }

    /** Whether the connection that was last fenced may still write. */
    boolean isCurrent() {
        return epoch == fence.epoch();
    }

    void establish(RedisConnection connection) {
        if (!enabled) {
            return;
        }
        epoch = fence.establish(new Fence.Sessions() {
            @Override
            public String register(String owner) {
                call(connection, client("SETNAME").add(owner + suffix));
                return owner;
            }

            @Override
            public void end(List<String> names) {
                String ownId = String.valueOf(call(connection, client("ID")));
                Matcher client = CLIENT.matcher(RedisConnection.text(call(connection, client("LIST"))));
                while (client.find()) {
                    boolean outdated =
                            names.contains(client.group(3)) || client.group(2).endsWith(suffix);
                    if (outdated && !client.group(1).equals(ownId)) {
                        call(connection, client("KILL").add("ID").add(client.group(1)));
                    }
                }
            }
        });
    }

    private static Object call(RedisConnection connection, CommandArguments command) {
        try {
            return connection.call(command);
        } catch (FatalException refused) {
            throw new FatalException(
                    RedisCodes.FENCE,
                    "The writes of a former owner of the job cannot be kept out. " + refused.problem(),
                    "Grant the user +client|setname, +client|id, +client|list and +client|kill, or give the middleware `fence: false`.");
        }
    }

    private static CommandArguments client(String subcommand) {
        return new CommandArguments(Command.CLIENT).add(subcommand);
    }
}
