package io.duckula.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.FatalException;
import java.net.URLEncoder;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;

/**
 * Keeps out what a job sent on earlier connections. Such a write may be held up in the network or in a frozen process,
 * and Redis has no versions to keep it from overwriting a later one. So connections bear the job's name, and the server is
 * told to drop the earlier ones before the first write on a new one. One thread uses it.
 */
final class Fence {
    private static final Logger LOG = LoggerFactory.getLogger(Fence.class);
    private static final Pattern CLIENT = Pattern.compile("(?m)^id=(\\d+) .*? name=(\\S+)");

    private final String jobPrefix;
    private final String ownName;
    private boolean hasTakenOver;

    Fence(String jobName) {
        jobPrefix = "duckula:" + URLEncoder.encode(jobName, UTF_8) + ":";
        ownName = jobPrefix + UUID.randomUUID();
    }

    /**
     * Other processes lose their connections only the first time. Otherwise those of one consumer, which work side by
     * side, would drop each other for ever.
     */
    void raise(RedisConnection connection) {
        String outdated = hasTakenOver ? ownName : jobPrefix;
        try {
            Matcher client = CLIENT.matcher(RedisConnection.text(connection.call(client("LIST"))));
            while (client.find()) {
                if (client.group(2).startsWith(outdated)) {
                    connection.call(client("KILL").add("ID").add(client.group(1)));
                }
            }
            connection.call(client("SETNAME").add(ownName));
        } catch (FatalException notAllowed) {
            if (!hasTakenOver) {
                LOG.warn("A delayed write of an earlier connection cannot be kept out. {}", notAllowed.problem());
            }
        }
        hasTakenOver = true;
    }

    private static CommandArguments client(String subcommand) {
        return new CommandArguments(Command.CLIENT).add(subcommand);
    }
}
