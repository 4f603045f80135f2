package io.duckula.common.zk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.secret.Secrets;
import io.duckula.plugin.FatalException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.curator.utils.ZookeeperFactory;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.jspecify.annotations.Nullable;

/**
 * A session's login, which it shows on every connection. A machine without a key has none until a key is there. Safe
 * from any thread.
 */
final class SessionLogin implements ZookeeperFactory {
    private static final String SCHEME = "digest";

    private final ZooKeeperSettings settings;
    /** Oldest first. A connection cannot take a login back, so a rotation of the key adds one. */
    private final List<String> credentials = new ArrayList<>();

    private @Nullable ZooKeeper connection;

    SessionLogin(ZooKeeperSettings settings) {
        this.settings = settings;
        refresh();
    }

    @Override
    public synchronized ZooKeeper newZooKeeper(String address, int timeout, Watcher watcher, boolean readOnly)
            throws IOException {
        connection = new ZooKeeper(address, timeout, watcher, readOnly);
        credentials.forEach(this::show);
        return connection;
    }

    /** Whether there is a login. It takes up a key that has appeared since the last call. */
    synchronized boolean isPresent() {
        if (credentials.isEmpty()) {
            refresh();
        }
        return !credentials.isEmpty();
    }

    /** Takes up the keys that have appeared, and returns whether there are several logins now. */
    synchronized boolean refresh() {
        for (String login : Stream.of(settings.login(), settings.nextLogin())
                .filter(Objects::nonNull)
                .toList()) {
            if (!credentials.contains(login)) {
                credentials.add(login);
                show(login);
            }
        }
        return credentials.size() > 1;
    }

    /** Makes this machine a key if the login needs one. */
    void require() {
        Secrets keys = settings.keys();
        if (!isPresent() && keys != null) {
            keys.createKey();
            isPresent();
        }
    }

    private void show(String login) {
        if (connection != null) {
            connection.addAuthInfo(SCHEME, login.getBytes(UTF_8));
        }
    }

    /** Whether the ACL names this login. Only the user is compared, since the server chooses how to hash passwords. */
    synchronized boolean isNamedIn(List<ACL> acl) {
        return acl.stream().anyMatch(entry -> credentials.stream().anyMatch(login -> names(entry, login)));
    }

    /** The entries that name the newest login, in a list that ZooKeeper may ask whether it holds null. */
    synchronized List<ACL> ofNewest(List<ACL> acl) {
        return acl.stream()
                .filter(entry -> names(entry, credentials.get(credentials.size() - 1)))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static boolean names(ACL entry, String login) {
        return entry.getId().getScheme().equals(SCHEME)
                && entry.getId().getId().startsWith(login.substring(0, login.indexOf(':') + 1));
    }

    /** Whether the ACL admits this login, and not everybody. */
    boolean owns(List<ACL> acl) {
        return isNamedIn(acl) && acl.stream().map(ACL::getId).noneMatch(ZooDefs.Ids.ANYONE_ID_UNSAFE::equals);
    }

    /** What to say when ZooKeeper's ACLs refuse a request. */
    FatalException refused(String purpose, Exception cause) {
        String problem = "Cannot " + purpose + ": the ACLs in ZooKeeper at " + settings.address() + " refuse ";
        String setting = ZooKeeperSettings.AUTH_VARIABLE + " or duckula.zk.auth in conf/zk.properties";
        Secrets keys = settings.keys();
        if (keys == null) {
            return new FatalException(
                    ZooKeeperCodes.LOGIN,
                    problem + (settings.auth() == null ? "a client without a login." : "this login."),
                    "Give " + setting + " the value that it has on the machines that can use " + settings.root()
                            + ". If they have none, remove it here too, and use their secret key.",
                    cause);
        }
        String key = keys.keyId();
        return new FatalException(
                ZooKeeperCodes.LOGIN,
                problem
                        + (key == null
                                ? "this machine, which has no secret key to log in with."
                                : "the login that comes from this machine's secret key, " + key + "."),
                keys.howToGetKey("a machine that can use " + settings.root() + ", such as the console's,")
                        + " If that machine sets " + setting + ", set the same here.",
                cause);
    }
}
