package io.duckula.common.zk;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.api.CuratorEvent;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.data.ACL;

/** The nodes of one installation. Those of other programs and installations are never touched, wherever they lie. */
record OwnNodes(ZooKeeperSession session, String root) {
    /** All that {@link ZooKeeperPaths} puts directly under the root. */
    private static final Set<String> TOP = Set.of(
            "access",
            "console",
            "fleet",
            "hash-key",
            "indexes",
            "instances",
            "jobs",
            "key-holders",
            "specs",
            "webhook-election");

    /** What lies directly under a root of the original duckula. */
    private static final Set<String> ORIGINAL = Set.of("tasks", "dbinsts");

    OwnNodes(ZooKeeperSession session) {
        this(session, session.settings().root());
    }

    boolean exist() {
        return !Collections.disjoint(session.children(root), TOP);
    }

    /** Gives the ACL to each whose own is not {@code right}, parents first, so that no stranger adds a child that is then overlooked. */
    void restrict(List<ACL> acl, Predicate<List<ACL>> right) {
        boolean shared = root.equals("/") || !Collections.disjoint(session.children(root), ORIGINAL);
        if (!shared) {
            restrict(List.of(root), acl, right);
        }
        List<String> level = session.children(root).stream()
                .filter(name -> TOP.contains(name) || (!shared && !isAnotherRoot(ZKPaths.makePath(root, name))))
                .map(name -> ZKPaths.makePath(root, name))
                .toList();
        while (!level.isEmpty()) {
            List<String> next = new ArrayList<>();
            BulkRead.Request list = (path, callback) ->
                    session.client().getChildren().inBackground(callback).forPath(path);
            BulkRead.answers(session, "list the nodes", restrict(level, acl, right), list)
                    .forEach((path, answer) -> answer.getChildren().forEach(name -> next.add(path + "/" + name)));
            level = next;
        }
    }

    /** Returns those that have children. */
    private List<String> restrict(List<String> paths, List<ACL> acl, Predicate<List<ACL>> right) {
        CuratorFramework client = session.client();
        Map<String, CuratorEvent> nodes = BulkRead.acls(session, paths);
        List<String> open = nodes.values().stream()
                .filter(node -> !right.test(node.getACLList()))
                .map(CuratorEvent::getPath)
                .toList();
        BulkRead.Request restrict = (path, callback) ->
                client.setACL().withACL(acl).inBackground(callback).forPath(path);
        nodes.putAll(BulkRead.answers(session, "restrict the nodes", open, restrict));
        return nodes.values().stream()
                .filter(node -> node.getStat().getNumChildren() > 0)
                .map(CuratorEvent::getPath)
                .toList();
    }

    private boolean isAnotherRoot(String path) {
        if (BulkRead.acls(session, List.of(path)).isEmpty()) {
            return true;
        }
        List<String> children = session.children(path);
        return children.contains("specs") || !Collections.disjoint(children, ORIGINAL);
    }
}
