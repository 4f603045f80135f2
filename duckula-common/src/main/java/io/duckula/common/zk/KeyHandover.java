package io.duckula.common.zk;

import static java.util.Objects.requireNonNull;

import io.duckula.common.Backoff;
import io.duckula.common.DaemonThreads;
import io.duckula.common.secret.Secrets;
import io.duckula.plugin.DuckulaException;
import java.time.Duration;
import java.util.List;
import org.apache.curator.framework.imps.CuratorFrameworkState;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * How the processes of an installation move to the next secret key together. Each shows that it has that key. Once all do, the
 * rotation names it as the key, and each then adopts it and takes its sign away. Safe from any thread.
 */
public record KeyHandover(ZooKeeperSession session, Secrets secrets) {
    private static final Duration PERIOD = Duration.ofSeconds(1);
    private static final StoredJson<Named> FORM = new StoredJson<>(Named.class, 1);

    record Named(String keyId) {}

    /** Takes part until the session is closed. It asks nothing of ZooKeeper while this machine has no next key. */
    public void follow() {
        DaemonThreads.start("key handover", () -> {
            Backoff pauses = new Backoff(PERIOD, PERIOD);
            String shown = null;
            do {
                try {
                    String next = secrets.nextKeyId();
                    if ((next != null || shown != null) && session.isConnected()) {
                        shown = step(next != null ? next : requireNonNull(shown));
                    }
                } catch (DuckulaException | IllegalStateException e) {
                    LoggerFactory.getLogger(KeyHandover.class).debug("The next key cannot be taken up now.", e);
                }
            } while (pauses.pause() && session.client().getState() == CuratorFrameworkState.STARTED);
        });
    }

    /** Returns the key that this process still shows. */
    private @Nullable String step(String next) {
        boolean named = next.equals(namedKey());
        session.refreshLogin();
        String sign = session.call(
                "show the next key",
                () -> sign(session.client().getZookeeperClient().getZooKeeper().getSessionId(), next));
        if (named) {
            secrets.adopt(next);
            session.delete("adopt the next key", sign, ZooKeeperSession.ANY_VERSION);
            return null;
        }
        if (session.stat(sign) == null) {
            session.call(
                    "show the next key",
                    () -> session.client()
                            .create()
                            .creatingParentsIfNeeded()
                            .withMode(CreateMode.EPHEMERAL)
                            .forPath(sign));
        }
        return next;
    }

    private String sign(long sessionId, String keyId) {
        return ZKPaths.makePath(session.layout().keyHolders(), Long.toHexString(sessionId) + "-" + keyId);
    }

    /** Adopts this machine's next key if a rotation has named it. */
    public void catchUp() {
        String next = secrets.nextKeyId();
        if (next != null && next.equals(namedKey())) {
            secrets.adopt(next);
        }
    }

    private @Nullable String namedKey() {
        byte[] stored = session.read(session.layout().fleet("key"));
        return stored == null
                ? null
                : FORM.read(stored, "the name of the secret key").keyId();
    }

    /** The consoles and the jobs' processes that do not show this key. */
    public List<LockHolders.Holder> lacking(String keyId) {
        return LockHolders.all(session).stream()
                .filter(holder -> {
                    Stat lock = session.stat(holder.path());
                    return lock != null && session.stat(sign(lock.getEphemeralOwner(), keyId)) == null;
                })
                .toList();
    }

    /** Has ZooKeeper admit only the login that comes from the next key. */
    public void moveLogin() {
        session.moveToNextLogin();
    }

    /** Has every process adopt this key. */
    public void name(String keyId) {
        session.value(ZKPaths.getPathAndNode(session.layout().fleet("key")).getPath(), "key")
                .update(before -> FORM.write(new Named(keyId)));
    }

    /** Whether every process that has shown this key has adopted it. */
    public boolean isAdopted(String keyId) {
        return session.children(session.layout().keyHolders()).stream().noneMatch(name -> name.endsWith("-" + keyId));
    }
}
