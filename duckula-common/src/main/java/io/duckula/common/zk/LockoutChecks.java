package io.duckula.common.zk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.secret.Secrets;
import io.duckula.common.zk.LockHolders.Holder;
import io.duckula.plugin.Finding;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.curator.framework.api.CuratorEvent;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** Finds the reasons why restricting an open root would lock somebody out. */
record LockoutChecks(ZooKeeperSession session, SessionLogin login) {
    /**
     * One reason.
     *
     * @param node the reason stands for as long as this node has not changed, so that only it need be read again
     */
    record Obstacle(String node, @Nullable Stat stat, Finding finding) {}

    boolean stands(Obstacle obstacle) {
        Stat now = session.stat(obstacle.node());
        Stat then = obstacle.stat();
        return now != null
                && then != null
                && now.getMzxid() == then.getMzxid()
                && now.getAversion() == then.getAversion();
    }

    /** This machine has no key, or not the one that the stored secrets need. */
    @Nullable
    Obstacle ofKey() {
        Secrets keys = session.settings().keys();
        if (keys == null) {
            return null;
        }
        String specs = session.layout().specs();
        Stat stat = session.stat(specs);
        Set<String> stored = storedKeyIds();
        String own = keys.keyId();
        if (own != null && Set.of(own).containsAll(stored)) {
            return null;
        }
        if (stored.isEmpty()) {
            return obstacle(
                    specs,
                    stat,
                    "this machine has no secret key",
                    keys.howToGetKey("the console's machine")
                            + " If no machine has a key, make one with `openssl rand -base64 32`, and give it to all.");
        }
        String reason = "its secrets are encrypted with the key " + String.join(" and the key ", stored)
                + ", and this machine has " + (own == null ? "no key" : "the key " + own);
        return obstacle(
                specs,
                stat,
                reason,
                stored.size() == 1
                        ? keys.howToGetKey("the machine that applied the specs")
                        : "Give every machine the same key, and apply the specs again with their secrets.");
    }

    Set<String> storedKeyIds() {
        ZooKeeperPaths layout = session.layout();
        List<String> specs = session.children(layout.specs()).stream()
                .flatMap(kind -> session.children(layout.specs(kind)).stream().map(id -> layout.spec(kind, id)))
                .toList();
        return BulkRead.of(session, specs).values().stream()
                .filter(Objects::nonNull)
                .flatMap(spec -> Secrets.keyIds(new String(spec, UTF_8)).stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /**
     * A process at a lock is of 4.0.0, or lacks this login.
     *
     * @param restricted whether the root is restricted already, so that all who are there have the login
     */
    @Nullable
    Obstacle ofProcess(boolean restricted) {
        List<Holder> holders = LockHolders.all(session);
        Map<String, CuratorEvent> nodes =
                BulkRead.acls(session, holders.stream().map(Holder::path).toList());
        for (Holder holder : holders) {
            CuratorEvent node = nodes.get(holder.path());
            if (node != null && holder.isRelease400()) {
                return obstacle(
                        holder.path(),
                        node.getStat(),
                        holder.description() + " still runs duckula 4.0.0",
                        "Restart it from this release. The root is restricted as soon as the last such process has ended.");
            }
            if (node != null && !restricted && !login.isNamedIn(node.getACLList())) {
                return obstacle(
                        holder.path(),
                        node.getStat(),
                        holder.description() + " runs without this machine's login",
                        "Give it the same secret key and the same " + ZooKeeperSettings.AUTH_VARIABLE
                                + ", and restart it.");
            }
        }
        return null;
    }

    private Obstacle obstacle(String node, @Nullable Stat stat, String reason, String cure) {
        String root = session.settings().root();
        String problem = "Anyone who reaches ZooKeeper can change nodes under " + root + ", because " + reason + ".";
        return new Obstacle(node, stat, Finding.warning(ZooKeeperCodes.OPEN, problem, cure));
    }
}
