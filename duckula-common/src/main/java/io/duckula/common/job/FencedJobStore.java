package io.duckula.common.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** The {@link JobStore} of the process that holds the job's lock: one node for each entry. */
final class FencedJobStore implements JobStore {
    /** ZooKeeper drops the connection over a larger request, which would look like an outage without end. */
    private static final int MAX_REQUEST_BYTES = 1_040_000;

    private static final int OPERATION_OVERHEAD_BYTES = 50;

    private final JobLock lock;
    private final JobNodes nodes;

    FencedJobStore(JobLock lock) {
        this.lock = lock;
        this.nodes = lock.nodes();
    }

    @Override
    public byte @Nullable [] read(String name) {
        return lock.read("the state of " + nodes.name(), nodes.entry(name));
    }

    @Override
    public List<String> names() {
        return lock.call("read the state of " + nodes.name(), zooKeeper -> {
            try {
                return zooKeeper.getChildren(nodes.state(), false).stream()
                        .sorted()
                        .toList();
            } catch (KeeperException.NoNodeException nothingStored) {
                return List.of();
            }
        });
    }

    @Override
    public void write(Map<String, byte[]> entries, Collection<String> deletions) {
        Set<String> deleted = new LinkedHashSet<>(deletions);
        deleted.removeAll(entries.keySet());
        checkSize(entries, deleted);
        lock.write("store the state of " + nodes.name(), zooKeeper -> plan(zooKeeper, entries, deleted));
    }

    @Override
    public void update(String name, Function<byte @Nullable [], byte[]> change) {
        lock.write("store the state of " + nodes.name(), zooKeeper -> {
            Stat stat = new Stat();
            byte[] before = NodeOperations.read(zooKeeper, nodes.entry(name), stat);
            byte[] after = change.apply(before);
            checkSize(Map.of(name, after), Set.of());
            List<Op> operations = plan(zooKeeper, Map.of(), Set.of());
            operations.add(
                    before == null
                            ? NodeOperations.create(nodes.entry(name), after)
                            : Op.setData(nodes.entry(name), after, stat.getVersion()));
            return operations;
        });
    }

    private void checkSize(Map<String, byte[]> entries, Set<String> deleted) {
        long content = entries.values().stream().mapToLong(data -> data.length).sum();
        long overhead = Stream.concat(entries.keySet().stream(), deleted.stream())
                .mapToLong(name -> nodes.entry(name).getBytes(UTF_8).length + OPERATION_OVERHEAD_BYTES)
                .sum();
        if (content > MAX_WRITE_BYTES || content + overhead > MAX_REQUEST_BYTES) {
            throw new IllegalArgumentException("A write of " + (content + overhead) + " bytes is too large");
        }
    }

    private List<Op> plan(ZooKeeper zooKeeper, Map<String, byte[]> entries, Set<String> deleted)
            throws KeeperException, InterruptedException {
        List<Op> operations = new ArrayList<>();
        if (zooKeeper.exists(nodes.state(), false) == null) {
            operations.add(NodeOperations.create(nodes.state(), new byte[0]));
        }
        for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
            operations.add(NodeOperations.put(zooKeeper, nodes.entry(entry.getKey()), entry.getValue()));
        }
        for (String name : deleted) {
            if (zooKeeper.exists(nodes.entry(name), false) != null) {
                operations.add(Op.delete(nodes.entry(name), -1));
            }
        }
        return operations;
    }
}
