package io.duckula.common.zk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.secret.Secrets;
import io.duckula.plugin.FatalException;
import java.io.IOException;
import java.util.List;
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
    private @Nullable String credentials;
    private @Nullable ZooKeeper connection;

    SessionLogin(ZooKeeperSettings settings) {
        this.settings = settings;
        this.credentials = settings.login();
    }

    @Override
    public synchronized ZooKeeper newZooKeeper(String address, int timeout, Watcher watcher, boolean readOnly)
            throws IOException {
        connection = new ZooKeeper(address, timeout, watcher, readOnly);
        show();
        return connection;
    }

    /** Whether there is a login. It takes up a key that has appeared since the last call. */
    synchronized boolean isPresent() {
        if (credentials == null) {
            credentials = settings.login();
            show();
        }
        return credentials != null;
    }

    /** Makes this machine a key if the login needs one. */
    void require() {
        Secrets keys = settings.keys();
        if (!isPresent() && keys != null) {
            keys.createKey();
            isPresent();
        }
    }

    private void show() {
        if (connection != null && credentials != null) {
            connection.addAuthInfo(SCHEME, credentials.getBytes(UTF_8));
        }
    }

    /** Whether the ACL names this login. Only the user is compared, since the server chooses how to hash passwords. */
    synchronized boolean isNamedIn(List<ACL> acl) {
        if (credentials == null) {
            return false;
        }
        String user = credentials.substring(0, credentials.indexOf(':') + 1);
        return acl.stream()
                .map(ACL::getId)
                .anyMatch(id -> id.getScheme().equals(SCHEME) && id.getId().startsWith(user));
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
