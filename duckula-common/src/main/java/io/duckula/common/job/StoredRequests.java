package io.duckula.common.job;

import io.duckula.common.StoredValue;
import io.duckula.common.request.Requests;
import io.duckula.common.zk.ZooKeeperSession;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.curator.utils.ZKPaths;
import org.jspecify.annotations.Nullable;

/** Keeps a job's {@link Requests} in two of its nodes. */
final class StoredRequests {
    private StoredRequests() {}

    /** For the job's owner, whose writes are refused once it is a former one. */
    static Requests under(JobLock lock) {
        JobNodes nodes = lock.nodes();
        return new Requests(nodes.name(), new Owned(lock, nodes.requests()), new Owned(lock, nodes.results()));
    }

    /** For a job that has no nodes. */
    static Requests in(JobStore store, String job) {
        return new Requests(job, store.value("requests"), store.value("results"));
    }

    /** For anyone. */
    static Requests of(ZooKeeperSession session, JobNodes nodes) {
        Function<String, StoredValue> node =
                path -> session.value(nodes.layout().job(nodes.kind(), nodes.id()), ZKPaths.getNodeFromPath(path));
        return new Requests(nodes.name(), node.apply(nodes.requests()), node.apply(nodes.results()));
    }

    private record Owned(JobLock lock, String path) implements StoredValue {
        @Override
        public byte @Nullable [] read() {
            return lock.read("the requests of " + lock.nodes().name(), path);
        }

        @Override
        public void update(UnaryOperator<byte @Nullable []> change) {
            lock.update("store the requests of " + lock.nodes().name(), path, change);
        }
    }
}
