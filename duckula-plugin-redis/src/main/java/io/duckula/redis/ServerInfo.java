package io.duckula.redis;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.RetriableException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;

/** What a server says about itself; nothing if the user may not ask. */
record ServerInfo(String address, Map<String, String> facts) {
    static ServerInfo of(RedisConnection connection) {
        connection.call(new CommandArguments(Command.PING));
        String text;
        try {
            text = RedisConnection.text(connection.call(new CommandArguments(Command.INFO)));
        } catch (FatalException notAllowed) {
            text = "";
        }
        return new ServerInfo(connection.address().toString(), parse(text));
    }

    private static Map<String, String> parse(String text) {
        Map<String, String> facts = new HashMap<>();
        text.lines()
                .map(line -> line.split(":", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> facts.put(pair[0], pair[1]));
        return facts;
    }

    /** What tells this run of this server from others, in the lines of {@code INFO}. Jobs store it. */
    String identity() {
        return "address:" + address + "\nrun_id:" + fact("run_id") + "\nconfig_file:" + fact("config_file");
    }

    /** Whether this server may lack writes that the one with this {@link #identity} acknowledged. */
    boolean mayHaveLostWritesOf(String identity) {
        Map<String, String> earlier = parse(identity);
        boolean moved = !address.equals(earlier.get("address"));
        String earlierRun = earlier.getOrDefault("run_id", "");
        if (earlierRun.isEmpty() || fact("run_id").isEmpty()) {
            return moved;
        }
        boolean recovered =
                !moved && is("aof_enabled", "1") && fact("config_file").equals(earlier.get("config_file"));
        return !is("run_id", earlierRun) && !recovered;
    }

    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        if (is("role", "slave")) {
            findings.add(Finding.error(new RetriableException(
                    RedisCodes.UNAVAILABLE,
                    "This Redis is a replica.",
                    "Unless a failover is under way, name the master in the url, or its Sentinels.")));
        }
        if (is("cluster_enabled", "1")) {
            findings.add(Finding.error(
                    RedisCodes.TOPOLOGY, "This Redis is part of a cluster.", "Use one server, or Sentinel."));
        }
        if (is("aof_enabled", "0")) {
            findings.add(Finding.warning(
                    RedisCodes.DURABILITY,
                    "This Redis keeps no append-only file, so a restart loses rows.",
                    "Set appendonly yes."));
        }
        if (fact("maxmemory_policy").startsWith("allkeys") && !is("maxmemory", "0")) {
            findings.add(Finding.warning(
                    RedisCodes.DURABILITY,
                    "This Redis evicts rows when its memory is full.",
                    "Set maxmemory-policy noeviction."));
        }
        return findings;
    }

    private String fact(String name) {
        return facts.getOrDefault(name, "");
    }

    private boolean is(String fact, String value) {
        return value.equals(facts.get(fact));
    }
}
