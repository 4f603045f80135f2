package io.duckula.common.zk;

import io.duckula.common.Installation;
import io.duckula.common.secret.Secrets;
import io.duckula.common.text.PropertiesFile;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.common.PathUtils;
import org.jspecify.annotations.Nullable;

/**
 * Which ZooKeeper to use.
 *
 * @param address {@code HOST:PORT}, or several with commas between them
 * @param root the node under which everything is kept
 * @param auth {@code USER:PASSWORD} for the digest scheme, to which the nodes are then restricted
 * @param keys without {@code auth}, the secret key that the login is derived from; with neither, nodes are open
 */
public record ZooKeeperSettings(
        String address,
        String root,
        Duration sessionTimeout,
        Duration connectionTimeout,
        @Nullable String auth,
        @Nullable Secrets keys) {
    /** The variable that holds {@link #auth}. */
    public static final String AUTH_VARIABLE = "DUCKULA_ZK_AUTH";

    private static final String NONE = "none";
    private static final String AUTH_KEY = "duckula.zk.auth";
    private static final String DEFAULT_ROOT = "/duckula";
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(9);
    private static final String CLIENT_KEYS = "common.others.zookeeper.";
    private static final String ROOT_KEY = "duckula.zk.rootpath";
    private static final List<String> KEYS = List.of(
            CLIENT_KEYS + "constr",
            CLIENT_KEYS + "sessionTimeoutMs",
            CLIENT_KEYS + "connectionTimeoutMs",
            ROOT_KEY,
            AUTH_KEY);

    /** Settings without a login. */
    public ZooKeeperSettings(String address, String root, Duration sessionTimeout, Duration connectionTimeout) {
        this(address, root, sessionTimeout, connectionTimeout, null, null);
    }

    /** The given address and root, with the default timeouts and without a login. */
    public static ZooKeeperSettings of(String address, String root) {
        return new ZooKeeperSettings(checkAddress(address), checkRoot(root), DEFAULT_TIMEOUT, DEFAULT_TIMEOUT);
    }

    /**
     * Takes each setting from the command line, else the environment, else {@code zk.properties}.
     *
     * @param option the value of {@code --zk}, if given
     * @param conf the folder that may hold {@code zk.properties}
     * @throws InvalidInputException if none of them has an address, or a setting is malformed
     */
    public static ZooKeeperSettings resolve(@Nullable String option, Map<String, String> environment, Path conf) {
        Path path = conf.resolve("zk.properties");
        PropertiesFile file = read(path);
        String address = option != null ? option : setting(environment.get("zk"), file.get(CLIENT_KEYS + "constr"));
        if (address == null) {
            throw new InvalidInputException(
                    "No ZooKeeper is configured.",
                    "Give --zk HOST:PORT, set the variable zk, or set " + CLIENT_KEYS + "constr in " + path
                            + ". On a single machine, `duckula console` starts one.");
        }
        String root = setting(environment.get("rootpath"), file.get(ROOT_KEY));
        String auth = setting(environment.get(AUTH_VARIABLE), file.get(AUTH_KEY));
        return new ZooKeeperSettings(
                checkAddress(address),
                checkRoot(root == null ? DEFAULT_ROOT : root),
                timeout(file, CLIENT_KEYS + "sessionTimeoutMs", path),
                timeout(file, CLIENT_KEYS + "connectionTimeoutMs", path),
                NONE.equalsIgnoreCase(auth) ? null : checkAuth(auth, path),
                auth != null
                        ? null
                        : new Secrets(
                                environment,
                                Installation.fromEnvironment(environment).data()));
    }

    /** These settings with the login that is derived from this secret key. */
    public ZooKeeperSettings withKey(Secrets secrets) {
        return new ZooKeeperSettings(address, root, sessionTimeout, connectionTimeout, null, secrets);
    }

    /** {@code USER:PASSWORD}; null if there is to be no login, or this machine has no key to derive it from. */
    public @Nullable String login() {
        String key = keys == null ? null : keys.keyId();
        return keys == null || key == null ? auth : loginOf(keys, key);
    }

    /** The login that comes from the next key; null if there is none. */
    @Nullable
    String nextLogin() {
        String key = keys == null ? null : keys.nextKeyId();
        return keys == null || key == null ? null : loginOf(keys, key);
    }

    private static String loginOf(Secrets keys, String id) {
        return "duckula-" + id + ":" + keys.deriveFrom(id, "zookeeper login");
    }

    boolean hasNoLogin() {
        return auth == null && keys == null;
    }

    /** Whether the environment or {@code zk.properties} has an address. */
    public static boolean isConfigured(Map<String, String> environment, Path conf) {
        return setting(
                        environment.get("zk"),
                        read(conf.resolve("zk.properties")).get(CLIENT_KEYS + "constr"))
                != null;
    }

    /** The secret variables that another process needs to use this ZooKeeper, besides the secret key. */
    public Map<String, String> secrets() {
        return keys != null ? Map.of() : Map.of(AUTH_VARIABLE, auth == null ? NONE : auth);
    }

    /** Without the password. */
    @Override
    public String toString() {
        return address + root;
    }

    private static PropertiesFile read(Path path) {
        // Every zk.properties of duckula 2 has these two keys, and the scripts in bin/ must run with that file.
        return PropertiesFile.read(path).only(KEYS, CLIENT_KEYS + "sleepTimeMs", CLIENT_KEYS + "maxRetries");
    }

    private static @Nullable String checkAuth(@Nullable String auth, Path path) {
        if (auth != null && !auth.matches("[^:]+:.+")) {
            throw new InvalidInputException(
                    "The ZooKeeper login is malformed.",
                    "Write USER:PASSWORD or none in " + AUTH_VARIABLE + ", or in " + AUTH_KEY + " in " + path + ".");
        }
        return auth;
    }

    private static @Nullable String setting(@Nullable String variable, @Nullable String property) {
        String value = PropertiesFile.setting(variable);
        return value != null ? value : property;
    }

    private static Duration timeout(PropertiesFile file, String key, Path path) {
        String millis = file.get(key);
        if (millis != null && !millis.matches("[1-9][0-9]{0,8}")) {
            throw new InvalidInputException(
                    key + " in " + path + " is " + UserInput.quote(millis) + ".",
                    "Write a number of milliseconds, such as 9000.");
        }
        return millis == null ? DEFAULT_TIMEOUT : Duration.ofMillis(Long.parseLong(millis));
    }

    private static String checkAddress(String written) {
        String address = UserInput.ascii(written).replaceAll("\\s*,\\s*", ",");
        String problem =
                "The ZooKeeper address " + (address.contains("@") ? "" : "'" + address + "' ") + "is malformed.";
        String cure = "Write HOST:PORT, or several with commas between them.";
        try {
            List<InetSocketAddress> servers = new ConnectStringParser(address).getServerAddresses();
            if (servers.isEmpty()
                    || !servers.stream()
                            .allMatch(server -> server.getHostString().matches("[\\w.:%-]+"))) {
                throw new InvalidInputException(problem, cure);
            }
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException(problem, cure, e);
        }
        return address;
    }

    private static String checkRoot(String written) {
        String root = ("/" + written).replaceAll("/+", "/").replaceFirst("(.)/$", "$1");
        try {
            PathUtils.validatePath(root);
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException(
                    "The ZooKeeper root path '" + written + "' is malformed.", "Write a path such as /duckula.", e);
        }
        return root;
    }
}
