package io.duckula.redis;

import io.duckula.plugin.Options;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.RedisServer;
import io.duckula.testkit.ReceiverContract;
import java.util.Collection;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import redis.clients.jedis.Jedis;

class RedisContractIT extends ReceiverContract {
    private static RedisServer redis;

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
    }

    @AfterAll
    static void stop() {
        if (redis != null) {
            redis.close();
        }
    }

    @Override
    protected ReceiverPlugin plugin() {
        return new RedisPlugin();
    }

    @Override
    protected Options options() {
        return Options.of(Map.of("url", "redis://" + redis.address()));
    }

    @Override
    protected Rule prepare(Table table) {
        return Rule.of(Map.of("key", "{table}:%s"));
    }

    @Override
    protected Collection<Map<String, String>> stored(Table table) {
        try (Jedis jedis = new Jedis(Ports.HOST, redis.port(), 120_000)) {
            return jedis.keys(table.name() + ":*").stream().map(jedis::hgetAll).toList();
        }
    }

    @Override
    protected void killTarget() {
        redis.kill();
    }

    @Override
    protected void restartTarget() {
        redis.restart();
    }

    @Override
    protected boolean fences() {
        return true;
    }
}
