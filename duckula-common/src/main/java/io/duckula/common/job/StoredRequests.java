package io.duckula.common.job;

import io.duckula.common.request.Requests;
import io.duckula.common.zk.ZooKeeperSession;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** Keeps a job's {@link Requests} in two of its nodes. */
final class StoredRequests {
    private StoredRequests() {}

    /** For the job's owner, whose writes are refused once it is a former one. */
    static Requests under(JobLock lock) {
        JobNodes nodes = lock.nodes();
        return new Requests(nodes.name(), new Owned(lock, nodes.requests()), new Owned(lock, nodes.results()));
    }

    /** For anyone. */
    static Requests of(ZooKeeperSession session, JobNodes nodes) {
        return new Requests(
                nodes.name(), new Open(session, nodes, nodes.requests()), new Open(session, nodes, nodes.results()));
    }

    private record Owned(JobLock lock, String path) implements Requests.Node {
        @Override
        public byte @Nullable [] read() {
            return lock.call(
                            "read the requests of " + lock.nodes().name(),
                            zooKeeper -> Optional.ofNullable(NodeOperations.read(zooKeeper, path, new Stat())))
                    .orElse(null);
        }

        @Override
        public void update(UnaryOperator<byte @Nullable []> change) {
            lock.update("store the requests of " + lock.nodes().name(), path, change);
        }
    }

    private record Open(ZooKeeperSession session, JobNodes nodes, String path) implements Requests.Node {
        @Override
        public byte @Nullable [] read() {
            return session.read(path);
        }

        @Override
        public void update(UnaryOperator<byte @Nullable []> change) {
            session.ensure(nodes.layout().job(nodes.kind(), nodes.id()));
            session.update("store the requests of " + nodes.name(), path, change);
        }
    }
}
