package io.duckula.common.zk;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.api.CuratorEvent;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.ZooDefs;

/** The nodes of one installation. Those of other programs and installations are never touched, wherever they lie. */
record OwnNodes(ZooKeeperSession session, String root) {
    /** All that {@link ZooKeeperPaths} puts directly under the root. */
    private static final Set<String> TOP = Set.of(
            "access", "console", "fleet", "hash-key", "indexes", "instances", "jobs", "specs", "webhook-election");

    /** What lies directly under a root of the original duckula. */
    private static final Set<String> ORIGINAL = Set.of("tasks", "dbinsts");

    OwnNodes(ZooKeeperSession session) {
        this(session, session.settings().root());
    }

    boolean exist() {
        return !Collections.disjoint(session.children(root), TOP);
    }

    /** Restricts each to the login, parents first, so that no stranger adds a child that is then overlooked. */
    void restrict(SessionLogin login) {
        boolean shared = root.equals("/") || !Collections.disjoint(session.children(root), ORIGINAL);
        if (!shared) {
            restrict(List.of(root), login);
        }
        List<String> level = session.children(root).stream()
                .filter(name -> TOP.contains(name) || (!shared && !isAnotherRoot(ZKPaths.makePath(root, name))))
                .map(name -> ZKPaths.makePath(root, name))
                .toList();
        while (!level.isEmpty()) {
            List<String> next = new ArrayList<>();
            BulkRead.Request list = (path, callback) ->
                    session.client().getChildren().inBackground(callback).forPath(path);
            BulkRead.answers(session, "list the nodes", restrict(level, login), list)
                    .forEach((path, answer) -> answer.getChildren().forEach(name -> next.add(path + "/" + name)));
            level = next;
        }
    }

    /** Returns those that have children. */
    private List<String> restrict(List<String> paths, SessionLogin login) {
        CuratorFramework client = session.client();
        Map<String, CuratorEvent> nodes = BulkRead.acls(session, paths);
        List<String> open = nodes.values().stream()
                .filter(node -> !login.owns(node.getACLList()))
                .map(CuratorEvent::getPath)
                .toList();
        BulkRead.Request restrict = (path, callback) -> client.setACL()
                .withACL(ZooDefs.Ids.CREATOR_ALL_ACL)
                .inBackground(callback)
                .forPath(path);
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
