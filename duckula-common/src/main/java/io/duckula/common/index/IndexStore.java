package io.duckula.common.index;

import io.duckula.common.rule.Rules;
import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.StoredJson;
import io.duckula.common.zk.ZooKeeperPaths;
import io.duckula.common.zk.ZooKeeperSession;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.curator.framework.api.transaction.TransactionOp;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;

/**
 * What ZooKeeper holds about indexes beside their specs. Safe from any thread.
 *
 * <p>A writer first announces the names that it writes to, and then reads the state again. So once a new state is stored
 * and {@link #outdatedWriters} is empty, every later write follows that state.
 */
public final class IndexStore {
    private static final StoredJson<IndexState> STATE = new StoredJson<>(IndexState.class, 1);
    private static final StoredJson<Writer> WRITER = new StoredJson<>(Writer.class, 1);

    private final SpecStore specs;
    private final ZooKeeperSession session;

    record Writer(String job, List<String> concreteNames) {}

    public IndexStore(SpecStore specs) {
        this.specs = specs;
        this.session = specs.session();
    }

    /** The state, or null if the index was never created. */
    public @Nullable IndexState state(String id) {
        byte[] bytes = session.read(session.layout().index(id));
        return bytes == null || bytes.length == 0 ? null : STATE.read(bytes, "the state of index/" + id);
    }

    /** Stores a state. It counts as a change of the specs, so the jobs that write to the index restart with it. */
    public void save(String id, IndexState state) {
        ZooKeeperPaths layout = session.layout();
        session.ensure(layout.index(id));
        session.ensure(layout.specs());
        session.call("store the state of index/" + id, () -> {
            TransactionOp operation = session.client().transactionOp();
            return session.client()
                    .transaction()
                    .forOperations(
                            operation.setData().forPath(layout.index(id), STATE.write(state)),
                            operation.setData().forPath(layout.specs()));
        });
    }

    /** The spec with the concrete names that are stored now. */
    public DeclaredIndex declared(IndexSpec spec) {
        return new DeclaredIndex(spec, concreteNames(spec.id()));
    }

    /** The indexes of this middleware that the rules name and that have a spec. */
    public List<DeclaredIndex> namedBy(Rules rules, String middleware) {
        Set<String> named = rules.all().stream()
                .map(rule -> rule.item("index"))
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        return named.isEmpty()
                ? List.of()
                : specs.keys(Kind.INDEX).stream()
                        .filter(key -> named.contains(key.id()))
                        .map(key -> specs.get(IndexSpec.class, key.id()))
                        .filter(spec -> spec.middleware().equals(middleware))
                        .map(this::declared)
                        .toList();
    }

    /** The running jobs that do not yet write to exactly the stored concrete names. */
    public List<String> outdatedWriters(String id) {
        List<String> wanted = concreteNames(id);
        String parent = session.layout().indexWriters(id);
        return session.children(parent).stream()
                .map(child -> session.read(ZKPaths.makePath(parent, child)))
                .filter(Objects::nonNull)
                .map(bytes -> WRITER.read(bytes, "a writer of index/" + id))
                .filter(writer -> !writer.concreteNames().equals(wanted))
                .map(Writer::job)
                .distinct()
                .toList();
    }

    List<String> concreteNames(String id) {
        IndexState state = state(id);
        return state == null ? List.of() : state.concreteNames();
    }

    /** A node for {@link #announce} that no other writer has. */
    String newWriterNode(DeclaredIndex index) {
        return ZKPaths.makePath(
                session.layout().indexWriters(index.name()), UUID.randomUUID().toString());
    }

    /** Shows that a job writes to the index, until it {@linkplain #withdraw withdraws} or its session ends. */
    void announce(String node, DeclaredIndex index, String job) {
        session.call("announce a writer of index/" + index.name(), () -> {
            try {
                return session.client()
                        .create()
                        .creatingParentsIfNeeded()
                        .withMode(CreateMode.EPHEMERAL)
                        .forPath(node, WRITER.write(new Writer(job, index.concreteNames())));
            } catch (KeeperException.NodeExistsException repeated) {
                return node;
            }
        });
    }

    void withdraw(String node) {
        session.deleteInBackground("withdraw a writer", node);
    }
}
