package io.duckula.redis;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.OptionException;
import java.net.URL;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * Where Redis is.
 *
 * @param hosts the server, or the Sentinels
 * @param master the name under which the Sentinels know the server; null without Sentinels
 */
record RedisUrl(List<HostAndPort> hosts, @Nullable String master, int database, boolean encrypted) {
    private static final Pattern URL = Pattern.compile(
            "redis(?<tls>s)?(?<sentinel>-sentinel)?://(?<hosts>[^/#]+)(?:/(?<db>\\d{1,5})?)?(?:#(?<master>\\S+))?");
    private static final Pattern HOST =
            Pattern.compile("(?:\\[(?<ipv6>[0-9a-fA-F:.]+)]|(?<name>[\\w.-]+))(?::(?<port>\\d{1,5}))?");
    private static final int SERVER_PORT = 6379;
    private static final int SENTINEL_PORT = 26379;
    private static final int MAX_PORT = 65_535;

    static RedisUrl parse(@Nullable String text) {

        Matcher url = URL.matcher(text == null ? "" : text.strip());
        if (!url.matches()) {
            throw malformed();
        }
        boolean sentinel = url.group("sentinel") != null;
        List<HostAndPort> hosts = Arrays.stream(url.group("hosts").split(",", -1))
                .map(host -> host(host.strip(), sentinel ? SENTINEL_PORT : SERVER_PORT))
                .toList();
        if (sentinel == (url.group("master") == null) || (!sentinel && hosts.size() > 1)) {
            throw malformed();
        }
        int database = url.group("db") == null ? 0 : Integer.parseInt(url.group("db"));
        return new RedisUrl(hosts, url.group("master"), database, url.group("tls") != null);
    }

    private static HostAndPort host(String text, int defaultPort) {
        Matcher host = HOST.matcher(text);
        if (!host.matches()) {
            throw malformed();
        }
        int port = host.group("port") == null ? defaultPort : Integer.parseInt(host.group("port"));
        if (port == 0 || port > MAX_PORT) {
            throw malformed();
        }
        return new HostAndPort(host.group(host.group("name") != null ? "name" : "ipv6"), port);
    }

    private static FatalException malformed() {
        return new OptionException(
                "url",
                "The Redis url is missing or malformed.",
                "Write redis://HOST:PORT/DB, or redis-sentinel://HOST:PORT,HOST:PORT/DB#MASTER. PORT and DB are optional.");
    }
}
