package io.duckula.common.spec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.rule.NameCase;
import io.duckula.common.secret.Secrets;
import io.duckula.common.text.UserInput;
import io.duckula.common.zk.StoredJson;
import io.duckula.common.zk.ZooKeeperPaths;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.RetriableException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.curator.framework.api.transaction.CuratorOp;
import org.apache.curator.framework.api.transaction.TransactionOp;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The specs in ZooKeeper. Safe from any thread; every method throws {@link RetriableException} while ZooKeeper cannot be
 * reached.
 *
 * <p>Each change raises the version of the specs' parent node, in the same transaction, and only from the version that
 * its {@link Snapshot} saw. So what was checked against a snapshot, such as a reference, still holds when it is stored.
 */
public final class SpecStore {
    /** ZooKeeper drops the connection of a request that reaches a megabyte. */
    private static final int MAX_TRANSACTION_BYTES = 900_000;

    private static final Logger LOG = LoggerFactory.getLogger(SpecStore.class);
    private static final int BYTES_PER_OPERATION = 64;
    private static final StoredJson<Stored> FORM = new StoredJson<>(Stored.class, 2);

    private final ZooKeeperSession session;
    private final ZooKeeperPaths layout;
    private final Secrets secrets;
    private final Map<SpecKey, SpecDocument> assumed;
    private final Predicate<InstanceSpec> ignoresCase;

    record Stored(Map<String, Object> members) {
        Stored {
            members = Collections.unmodifiableMap(members);
        }
    }

    /** Every spec at one moment. */
    public record Snapshot(SortedMap<SpecKey, SpecDocument> documents, int version) {}

    public SpecStore(ZooKeeperSession session, Secrets secrets) {
        this(session, secrets, Map.of(), instance -> false);
    }

    private SpecStore(
            ZooKeeperSession session,
            Secrets secrets,
            Map<SpecKey, SpecDocument> assumed,
            Predicate<InstanceSpec> ignoresCase) {
        this.ignoresCase = ignoresCase;
        this.assumed = assumed;
        this.session = session;
        this.layout = session.layout();
        this.secrets = secrets;
    }

    /** A view for reading only, in which looking up one of these specs finds it as given. */
    public SpecStore assuming(Collection<SpecDocument> documents) {
        Map<SpecKey, SpecDocument> byKey = new LinkedHashMap<>();
        documents.forEach(document -> byKey.put(document.key(), document));
        return new SpecStore(session, secrets, byKey, ignoresCase);
    }

    /** The same specs, whose patterns ignore the case of names on the instances that pass the test. */
    public SpecStore ignoringCaseOn(Predicate<InstanceSpec> instances) {
        return new SpecStore(session, secrets, assumed, instances);
    }

    /** That of the instances which a spec names, or else of its task's. */
    private NameCase nameCaseOf(SpecDocument document) {
        NameCase asking = () -> {
            Map<Kind, List<SpecKey>> named =
                    document.read(secrets).spec().references().stream().collect(Collectors.groupingBy(SpecKey::kind));
            return named.containsKey(Kind.INSTANCE)
                    ? named.get(Kind.INSTANCE).stream().anyMatch(key -> ignoresCase.test((InstanceSpec) get(key)))
                    : named.getOrDefault(Kind.TASK, List.of()).stream()
                            .anyMatch(key -> nameCaseOf(document(key)).isIgnored());
        };
        return asking.remembered();
    }

    private Spec read(SpecDocument document) {
        return document.read(secrets, nameCaseOf(document)).spec();
    }

    public ZooKeeperSession session() {
        return session;
    }

    public Secrets secrets() {
        return secrets;
    }

    /** The node of a spec, for watching it. */
    public String path(SpecKey key) {
        return layout.spec(key.kind().label(), key.id());
    }

    /** The specs of one kind, sorted by id. */
    public List<SpecKey> keys(Kind kind) {
        return Stream.concat(
                        session.children(layout.specs(kind.label())).stream().map(id -> new SpecKey(kind, id)),
                        assumed.keySet().stream().filter(key -> key.kind() == kind))
                .distinct()
                .sorted()
                .toList();
    }

    /** A spec as stored, or null if there is none. */
    public @Nullable SpecDocument find(SpecKey key) {
        if (assumed.containsKey(key)) {
            return assumed.get(key);
        }
        byte[] bytes = session.read(path(key));
        if (bytes == null) {
            return null;
        }
        SpecDocument document = decode(key, bytes);
        return isFormat1(bytes) ? SpecMigration.fromFormat1(document) : document;
    }

    /** Whether the spec reads otherwise than 4.0.0 stored it, and has not been stored since. */
    public boolean isMigrated(SpecKey key) {
        byte[] bytes = session.read(path(key));
        return bytes != null && isFormat1(bytes) && changesInMigration(decode(key, bytes));
    }

    /** Whether this would have meant something else to 4.0.0. */
    public static boolean changesInMigration(SpecDocument document) {
        return !SpecMigration.fromFormat1(document).equals(document);
    }

    private static SpecDocument decode(SpecKey key, byte[] bytes) {
        return new SpecDocument(key, FORM.read(bytes, "the spec " + key).members());
    }

    /** The format is the first member of every stored form. */
    private static boolean isFormat1(byte[] bytes) {
        return new String(bytes, UTF_8).startsWith("{\"format\":1,");
    }

    /**
     * A spec as stored.
     *
     * @throws InvalidInputException if there is none
     */
    public SpecDocument document(SpecKey key) {
        SpecDocument document = find(key);
        if (document == null) {
            String nearest = UserInput.nearest(
                    key.id(), keys(key.kind()).stream().map(SpecKey::id).toList());
            throw new InvalidInputException(
                    "There is no " + key.kind() + " '" + key.id() + "'.",
                    nearest != null
                            ? "Did you mean '" + nearest + "'?"
                            : "Apply it first; 'duckula get " + key.kind() + "' shows those that exist.");
        }
        return document;
    }

    /** As {@link #document}, but typed. */
    public Spec get(SpecKey key) {
        return read(document(key));
    }

    /** As {@link #document}, but typed: {@code get(TaskSpec.class, "users")}. */
    public <S extends Spec> S get(Class<S> type, String id) {
        return type.cast(get(new SpecKey(Kind.of(type), id)));
    }

    /** Every spec of a type, or of a supertype such as {@link Spec}. Those that cannot be read are left out. */
    public <S extends Spec> List<S> readable(Class<S> type) {
        List<S> specs = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            for (SpecKey key : kind.isA(type) ? keys(kind) : List.<SpecKey>of()) {
                try {
                    Optional.ofNullable(find(key)).ifPresent(found -> specs.add(type.cast(read(found))));
                } catch (FatalException unreadable) {
                    LOG.debug("Passing over {}.", key, unreadable);
                }
            }
        }
        return List.copyOf(specs);
    }

    /**
     * A spec, and all that it refers to directly or not, as they were at one moment. Servers are left out, since a
     * running job does not depend on how it was started.
     */
    public Map<SpecKey, Spec> withReferences(SpecKey key) {
        return consistently(version -> {
            Map<SpecKey, Spec> specs = new LinkedHashMap<>();
            collect(key, nameCaseOf(document(key)), specs);
            return Collections.unmodifiableMap(specs);
        });
    }

    /** A dump may apply its task's rules and filters to another instance, so all are read for that of the job. */
    private void collect(SpecKey key, NameCase ofJob, Map<SpecKey, Spec> specs) {
        Spec spec = document(key).read(secrets, ofJob).spec();
        if (specs.put(key, spec) == null) {
            spec.references().stream()
                    .filter(reference -> reference.kind() != Kind.SERVER)
                    .forEach(reference -> collect(reference, ofJob, specs));
        }
    }

    /** Every spec, as they were at one moment. */
    public Snapshot snapshot() {
        return consistently(version -> {
            SortedMap<SpecKey, SpecDocument> documents = new TreeMap<>();
            for (Kind kind : Kind.values()) {
                keys(kind).forEach(key -> Optional.ofNullable(find(key)).ifPresent(found -> documents.put(key, found)));
            }
            return new Snapshot(Collections.unmodifiableSortedMap(documents), version);
        });
    }

    private <T> T consistently(Function<Integer, T> reader) {
        while (true) {
            int version = version();
            T result = reader.apply(version);
            if (version() == version) {
                return result;
            }
        }
    }

    /** A number that changes with any spec. A parent that does not exist yet will be created with version 0. */
    public int version() {
        return session.call("read the specs", () -> {
            Stat stat = session.client().checkExists().forPath(layout.specs());
            return stat == null ? 0 : stat.getVersion();
        });
    }

    /**
     * Checks that one transaction can hold these specs.
     *
     * @throws InvalidInputException if it cannot
     */
    public void checkSize(Collection<SpecDocument> documents) {
        long bytes = documents.stream()
                .mapToLong(document -> encode(document).length + cost(path(document.key())))
                .sum();
        if (bytes > MAX_TRANSACTION_BYTES) {
            throw new InvalidInputException(
                    "The changed specs take " + bytes + " bytes, and one apply can store " + MAX_TRANSACTION_BYTES
                            + ".",
                    "Apply them in several parts.");
        }
    }

    /** Stores all the specs, or none and returns false if any spec has changed since the snapshot. */
    public boolean save(Snapshot base, Collection<SpecDocument> documents) {
        checkSize(documents);
        documents.stream()
                .map(document -> layout.specs(document.key().kind().label()))
                .distinct()
                .forEach(session::ensure);
        return session.call("store the specs", () -> {
            TransactionOp operation = session.client().transactionOp();
            List<CuratorOp> operations = new ArrayList<>();
            for (SpecDocument document : documents) {
                String path = path(document.key());
                operations.add(
                        base.documents().containsKey(document.key())
                                ? operation.setData().forPath(path, encode(document))
                                : operation.create().forPath(path, encode(document)));
            }
            return commit(base, operations);
        });
    }

    /** Whether a process runs the job, or stands by for it. */
    public boolean isRunning(SpecKey key) {
        return !session.children(layout.lock(key.kind().label(), key.id())).isEmpty();
    }

    /**
     * Deletes a spec and all the state kept for it. Deletes nothing and returns false if any spec has changed since
     * the snapshot, or if a process has come for the job's lock.
     */
    public boolean delete(Snapshot base, SpecKey key) {
        List<String> paths = new ArrayList<>(List.of(path(key)));
        if (key.kind().isJob()) {
            // Deleting the lock's node, but none of its children, makes the transaction fail while it has any.
            String lock = layout.lock(key.kind().label(), key.id());
            session.ensure(lock);
            listDeepestFirst(layout.job(key.kind().label(), key.id()), lock, paths);
        } else if (key.kind() == Kind.INSTANCE || key.kind() == Kind.INDEX) {
            String state = key.kind() == Kind.INDEX ? layout.index(key.id()) : layout.instance(key.id());
            session.ensure(state);
            listDeepestFirst(state, "", paths);
        }
        return session.call("delete " + key, () -> {
            List<CuratorOp> operations = new ArrayList<>();
            for (String path : paths) {
                operations.add(session.client().transactionOp().delete().forPath(path));
            }
            return commit(base, operations);
        });
    }

    private void listDeepestFirst(String path, String lock, List<String> paths) {
        if (!path.equals(lock)) {
            session.children(path).forEach(child -> listDeepestFirst(path + "/" + child, lock, paths));
        }
        paths.add(path);
    }

    private boolean commit(Snapshot base, List<CuratorOp> changes) throws Exception {
        List<CuratorOp> operations = new ArrayList<>();
        operations.add(session.client()
                .transactionOp()
                .setData()
                .withVersion(base.version())
                .forPath(layout.specs()));
        operations.addAll(changes);
        try {
            session.client().transaction().forOperations(operations);
            return true;
        } catch (KeeperException.BadVersionException
                | KeeperException.NodeExistsException
                | KeeperException.NoNodeException
                | KeeperException.NotEmptyException e) {
            return false;
        }
    }

    private static byte[] encode(SpecDocument document) {
        return FORM.write(new Stored(document.members()));
    }

    private static int cost(String path) {
        return path.getBytes(UTF_8).length + BYTES_PER_OPERATION;
    }

    /**
     * Checks a key that a user gave.
     *
     * @throws InvalidInputException if there is no such job
     */
    public void requireJob(SpecKey key) {
        if (!key.kind().isJob()) {
            throw new InvalidInputException(
                    key + " is not a job.",
                    "The kinds of job are: "
                            + Kind.jobs().stream().map(Kind::label).collect(Collectors.joining(", ")) + ".");
        }
        document(key);
    }

    /** Every job, sorted by kind and id. */
    public List<SpecKey> jobs() {
        return Kind.jobs().stream().flatMap(kind -> keys(kind).stream()).toList();
    }
}
