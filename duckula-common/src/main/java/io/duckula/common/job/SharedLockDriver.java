package io.duckula.common.job;

import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.locks.PredicateResults;
import org.apache.curator.framework.recipes.locks.StandardLockInternalsDriver;
import org.apache.curator.utils.ZKPaths;

/**
 * Lets several processes hold a job's lock together. They queue with those who want it alone, and wait only for them, so
 * a command that needs the job stopped still keeps every process out.
 */
final class SharedLockDriver extends StandardLockInternalsDriver {
    private static final String MARK = "shared-";

    /** Whether this lock node, given by name or path, is of a process that shares the lock. */
    static boolean isShared(String node) {
        return node.substring(node.lastIndexOf('/') + 1).contains(MARK);
    }

    @Override
    public String createsTheLock(CuratorFramework client, String path, byte[] content) throws Exception {
        ZKPaths.PathAndNode parts = ZKPaths.getPathAndNode(path);
        return super.createsTheLock(client, ZKPaths.makePath(parts.getPath(), MARK + parts.getNode()), content);
    }

    @Override
    public PredicateResults getsTheLock(CuratorFramework client, List<String> queue, String ownNode, int maxLeases)
            throws Exception {
        List<String> rivals = queue.stream()
                .filter(node -> node.equals(ownNode) || !isShared(node))
                .toList();
        return super.getsTheLock(client, rivals, ownNode, maxLeases);
    }
}
