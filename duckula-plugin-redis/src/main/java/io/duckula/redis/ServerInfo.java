package io.duckula.redis;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;

/** What a server says about itself; nothing if the user may not ask. */
record ServerInfo(String address, Map<String, String> facts) {
    static ServerInfo of(Link link) {
        link.call(new CommandArguments(Command.PING));
        String text;
        try {
            text = Link.text(link.call(new CommandArguments(Command.INFO)));
        } catch (FatalException notAllowed) {
            text = "";
        }
        Map<String, String> facts = new HashMap<>();
        text.lines()
                .map(line -> line.split(":", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> facts.put(pair[0], pair[1]));
        return new ServerInfo(link.address().toString(), facts);
    }

    /** Whether this server may lack writes that the earlier one acknowledged. */
    boolean mayHaveLostWritesOf(ServerInfo earlier) {
        boolean restarted = !Objects.equals(facts.get("run_id"), earlier.facts.get("run_id"));
        boolean recovered =
                is("aof_enabled", "1") && Objects.equals(facts.get("config_file"), earlier.facts.get("config_file"));
        return !address.equals(earlier.address) || (restarted && !recovered);
    }

    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        if (is("role", "slave")) {
            findings.add(Finding.error("This Redis is a replica.", "Name the master in the url, or its Sentinels."));
        }
        if (is("cluster_enabled", "1")) {
            findings.add(Finding.error("This Redis is part of a cluster.", "Use one server, or Sentinel."));
        }
        if (is("aof_enabled", "0")) {
            findings.add(Finding.warning(
                    "This Redis keeps no append-only file, so a restart loses rows.", "Set appendonly yes."));
        }
        if (facts.getOrDefault("maxmemory_policy", "").startsWith("allkeys") && !is("maxmemory", "0")) {
            findings.add(Finding.warning(
                    "This Redis evicts rows when its memory is full.", "Set maxmemory-policy noeviction."));
        }
        return findings;
    }

    private boolean is(String fact, String value) {
        return value.equals(facts.get(fact));
    }
}
