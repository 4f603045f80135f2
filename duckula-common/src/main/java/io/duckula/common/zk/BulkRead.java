package io.duckula.common.zk;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.api.CuratorEvent;
import org.apache.zookeeper.KeeperException;

/** Reads many nodes without waiting for one answer before the next request. */
public final class BulkRead {
    private BulkRead() {}

    /** The data of those nodes that exist, by path. */
    public static Map<String, byte[]> of(ZooKeeperSession session, Collection<String> paths) {
        return session.call("read " + paths.size() + " nodes", () -> {
            BlockingQueue<CuratorEvent> answers = new LinkedBlockingQueue<>();
            for (String path : paths) {
                session.client()
                        .getData()
                        .inBackground((client, answer) -> answers.add(answer))
                        .forPath(path);
            }
            Map<String, byte[]> found = new HashMap<>();
            for (int left = paths.size(); left > 0; left--) {
                CuratorEvent answer =
                        answers.poll(session.settings().connectionTimeout().toMillis(), TimeUnit.MILLISECONDS);
                if (answer == null) {
                    throw new KeeperException.OperationTimeoutException();
                }
                KeeperException.Code code = KeeperException.Code.get(answer.getResultCode());
                if (code == KeeperException.Code.OK) {
                    found.put(answer.getPath(), answer.getData());
                } else if (code != KeeperException.Code.NONODE) {
                    throw KeeperException.create(code, answer.getPath());
                }
            }
            return found;
        });
    }
}
