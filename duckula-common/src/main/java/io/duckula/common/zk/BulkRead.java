package io.duckula.common.zk;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.api.BackgroundCallback;
import org.apache.curator.framework.api.CuratorEvent;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;

/** Asks about many nodes without waiting for one answer before the next request. */
public final class BulkRead {
    /** Sends one request in the background. */
    interface Request {
        void send(String path, BackgroundCallback callback) throws Exception;
    }

    private BulkRead() {}

    /** The data of those nodes that exist, by path. */
    public static Map<String, byte[]> of(ZooKeeperSession session, Collection<String> paths) {
        Map<String, byte[]> found = new HashMap<>();
        withStats(session, paths).forEach((path, answer) -> found.put(path, answer.getData()));
        return found;
    }

    /** The same with their stats. */
    public static Map<String, CuratorEvent> withStats(ZooKeeperSession session, Collection<String> paths) {
        Request read = (path, callback) ->
                session.client().getData().inBackground(callback).forPath(path);
        return ask(session, "read " + paths.size() + " nodes", paths, read, Set.of(Code.NONODE));
    }

    /** The ACLs and stats of those nodes that exist and admit the session, by path. */
    static Map<String, CuratorEvent> acls(ZooKeeperSession session, Collection<String> paths) {
        return answers(
                session,
                "read the ACLs",
                paths,
                (path, callback) ->
                        session.client().getACL().inBackground(callback).forPath(path));
    }

    /** The answers for those nodes that exist and admit the session, by path. */
    static Map<String, CuratorEvent> answers(
            ZooKeeperSession session, String purpose, Collection<String> paths, Request request) {
        return ask(session, purpose, paths, request, Set.of(Code.NONODE, Code.NOAUTH));
    }

    private static Map<String, CuratorEvent> ask(
            ZooKeeperSession session, String purpose, Collection<String> paths, Request request, Set<Code> skipped) {
        return session.call(purpose, () -> {
            BlockingQueue<CuratorEvent> answers = new LinkedBlockingQueue<>();
            for (String path : paths) {
                request.send(path, (client, answer) -> answers.add(answer));
            }
            Map<String, CuratorEvent> found = new HashMap<>();
            for (int left = paths.size(); left > 0; left--) {
                CuratorEvent answer =
                        answers.poll(session.settings().connectionTimeout().toMillis(), TimeUnit.MILLISECONDS);
                if (answer == null) {
                    throw new KeeperException.OperationTimeoutException();
                }
                Code code = Code.get(answer.getResultCode());
                if (code == Code.OK) {
                    found.put(answer.getPath(), answer);
                } else if (!skipped.contains(code)) {
                    throw KeeperException.create(code, answer.getPath());
                }
            }
            return found;
        });
    }
}
