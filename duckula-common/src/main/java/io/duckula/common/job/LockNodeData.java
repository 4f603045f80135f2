package io.duckula.common.job;

import io.duckula.common.ProductVersion;
import io.duckula.common.zk.LockHolders;
import io.duckula.common.zk.NodeReader;
import io.duckula.common.zk.StoredJson;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.curator.utils.ZKPaths;
import org.jspecify.annotations.Nullable;

/**
 * The content of a lock node: a {@link Contender}, and more.
 *
 * @param launch the id that the scheduler gave the process; null for one that was run by hand
 * @param report only of a process that shares the job with others; it thereby goes when the process does
 * @param protocol {@link LockHolders#PROTOCOL}; null for a process of 4.0.0, and so is {@code version}
 */
record LockNodeData(
        String host,
        long pid,
        String command,
        @Nullable String http,
        @Nullable String launch,
        @Nullable StoredStatus report,
        @Nullable Integer protocol,
        @Nullable String version) {
    private static final StoredJson<LockNodeData> STORED = new StoredJson<>(LockNodeData.class, 1);

    static LockNodeData read(byte[] data, JobNodes nodes) {
        return STORED.read(data, "the lock of " + nodes.name());
    }

    /** Everyone at a job's lock, by the path of their node. */
    static Map<String, LockNodeData> all(NodeReader reader, JobNodes nodes) {
        Map<String, LockNodeData> all = new LinkedHashMap<>();
        for (String name : reader.children(nodes.lock())) {
            String path = ZKPaths.makePath(nodes.lock(), name);
            find(reader, path, nodes).ifPresent(found -> all.put(path, found));
        }
        return all;
    }

    static Optional<LockNodeData> find(NodeReader reader, String path, JobNodes nodes) {
        return Optional.ofNullable(reader.read(path)).map(data -> read(data, nodes));
    }

    static LockNodeData of(Contender contender, @Nullable StoredStatus report) {
        return new LockNodeData(
                contender.host(),
                contender.pid(),
                contender.command(),
                contender.http(),
                System.getenv(JobControl.LAUNCH_VARIABLE),
                report,
                LockHolders.PROTOCOL,
                ProductVersion.TEXT);
    }

    byte[] toBytes() {
        return STORED.write(this);
    }
}
