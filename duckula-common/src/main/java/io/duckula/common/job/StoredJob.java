package io.duckula.common.job;

import io.duckula.common.JobCodes;
import io.duckula.common.fence.JobFence;
import io.duckula.common.fence.OwnerList;
import io.duckula.common.request.RequestStatus;
import io.duckula.common.request.Requests;
import io.duckula.common.zk.NodeReader;
import io.duckula.common.zk.NodeTree;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.InvalidInputException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** What one job keeps in ZooKeeper, seen from outside, whether or not it is running. */
public final class StoredJob {
    private static final String CLEAR = "clear the warnings of ";
    private static final String DIED =
            "Its process was killed or lost ZooKeeper. It resumes from its checkpoint when run again.";

    private final ZooKeeperSession session;
    private final JobNodes nodes;

    /** {@code kind} is the lower-case name, such as {@code task}. */
    public StoredJob(ZooKeeperSession session, String kind, String id) {
        this.session = session;
        this.nodes = new JobNodes(session.layout(), kind, id);
    }

    public JobStatus status() {
        return status(session);
    }

    /** As {@link #status()}, from a copy of the nodes. */
    public JobStatus status(NodeReader reader) {
        // A job reports before it lets go of the lock, so in this order a clean end never looks like a death.
        Map<String, Contender> queue = Contender.queue(reader, nodes);
        StoredStatus report = StoredStatus.read(reader.read(nodes.status()), nodes);
        if (report.state().isLive() && !queue.containsKey(report.lockNode())) {
            queue = Contender.queue(reader, nodes);
        }
        List<Contender> standbys = new ArrayList<>();
        List<JobProcess> processes = new ArrayList<>();
        List<StoredStatus> reports = new ArrayList<>();
        boolean first = true;
        boolean heldAlone = false;
        for (Map.Entry<String, Contender> node : queue.entrySet()) {
            Contender process = node.getValue();
            boolean shares = SharedLockDriver.isShared(node.getKey());
            Optional<LockNodeData> data = LockNodeData.find(reader, node.getKey(), nodes);
            StoredStatus own = shares ? data.map(LockNodeData::report).orElse(StoredStatus.NONE) : report;
            if (own.state().isLive() && own.lockNode().equals(node.getKey())) {
                reports.add(own);
                processes.add(new JobProcess(
                        process.host(),
                        process.pid(),
                        own.state(),
                        own.position(),
                        own.lagMs(),
                        process.http(),
                        data.map(found -> Objects.requireNonNullElse(found.version(), "4.0.0"))
                                .orElse(""),
                        own.counts()));
            } else if (!first && (heldAlone || !shares)) {
                standbys.add(process);
            }
            first = false;
            heldAlone |= !shares;
        }
        return status(reader, reports.isEmpty() ? atRest(report) : StoredStatus.sum(reports), processes, standbys);
    }

    private static StoredStatus atRest(StoredStatus last) {
        return last.state().isLive()
                ? last.atRest(JobState.STOPPED, last.position(), DIED, JobCodes.PROCESS_DIED.toString())
                : last.atRest(last.state(), last.position(), last.error(), last.errorCode());
    }

    private JobStatus status(
            NodeReader reader, StoredStatus report, List<JobProcess> processes, List<Contender> standbys) {
        Map<String, Long> counts = new TreeMap<>(report.counts());
        long letters = reader.children(session.layout().deadLetters(nodes.kind(), nodes.id()))
                .size();
        if (letters > 0) {
            counts.put(JobStatus.DEAD_LETTERS, letters);
        }
        return new JobStatus(
                nodes.kind(),
                nodes.id(),
                report.state(),
                processes.isEmpty() ? null : processes.get(0).host(),
                processes.isEmpty() ? null : processes.get(0).pid(),
                report.position(),
                report.lagMs(),
                report.completion(),
                counts,
                WarningList.read(reader.read(nodes.warnings()), nodes).warnings(),
                report.error(),
                report.errorCode(),
                List.copyOf(standbys),
                List.copyOf(processes),
                Requests.decode(reader.read(nodes.requests()), nodes.name()).stream()
                        .map(RequestStatus::of)
                        .toList());
    }

    /**
     * The job's nodes as a restore is to create them, by path and parents first, while the job may run. Its state is that of one moment.
     * The rest is read afterwards, since a request, a warning or a dead letter is stored before the checkpoint that passes its cause.
     */
    public Map<String, byte[]> backUp() {
        List<NodeTree.Node> state = NodeTree.readAtOnce(session, nodes.state(), path -> false);
        Set<String> skipped = Set.of(nodes.state(), nodes.lock(), nodes.stopRequest(), nodes.pause());
        Map<String, byte[]> all = new LinkedHashMap<>();
        Stream.concat(
                        NodeTree.read(session, nodes.layout().job(nodes.kind(), nodes.id()), skipped::contains)
                                .stream(),
                        state.stream())
                .forEach(node -> all.put(node.path(), node.data()));
        // The epochs of another ZooKeeper mean nothing, but its owners may still have sessions.
        all.computeIfPresent(
                nodes.owners(),
                (path, list) ->
                        OwnerList.read(list, nodes.name()).revoke(owner -> true).toBytes());
        if (!state.isEmpty() && nodes.kind().equals("task")) {
            all.put(nodes.entry(Restored.ENTRY), Restored.FORM.write(new Restored(nameAtTargets(), false)));
        }
        return all;
    }

    /** What has happened to the job. */
    public JobHistory history() {
        return JobHistory.read(session.read(nodes.history()), nodes);
    }

    /** As {@link Fence#job}, but it stays the same in a root that the job is restored into. */
    public String nameAtTargets() {
        Restored restored = Restored.read(readOnlyStore());
        if (restored != null) {
            return restored.nameAtTargets();
        }
        Stat root = new Stat();
        session.read(session.layout().root(), root);
        return JobFence.nameOf(FencedOwnerStore.installation(root), nodes.name());
    }

    JobNodes nodes() {
        return nodes;
    }

    /** The processes that hold the job's lock or wait for it, the holder first. */
    public List<Contender> processes() {
        return List.copyOf(Contender.queue(session, nodes).values());
    }

    /** Whether a process that has written for the job may still have a session at its target. */
    public boolean hasOwners() {
        return !OwnerList.read(session.read(nodes.owners()), nodes.name())
                .owners()
                .isEmpty();
    }

    public Requests requests() {
        return StoredRequests.of(session, nodes);
    }

    /** Throws {@link InvalidInputException} if a process of 4.0.0 runs the job, which knows neither requests nor pauses. */
    public void requireCurrentRelease() {
        for (LockNodeData process : LockNodeData.all(session, nodes).values()) {
            if (process.protocol() == null) {
                throw new InvalidInputException(
                        JobCodes.OLD_RELEASE,
                        nodes.name() + " still runs duckula 4.0.0 (process " + process.pid() + " on " + process.host()
                                + "), which takes no requests.",
                        "Upgrade that machine and restart the job, or stop the job; then try again.");
            }
        }
    }

    /** The job's warnings, oldest first. */
    public List<Warning> warnings() {
        return WarningList.read(session.read(nodes.warnings()), nodes).warnings();
    }

    /** Raises a warning from outside the job, which may be running. Does nothing if the job has no nodes. */
    public void warn(String key, String message, String cure) {
        Instant now = Instant.now();
        edit("store a warning of ", list -> list.with(key, message, cure, now));
    }

    /** Clears the warning with this key, or all if it is null, and returns those that were cleared. */
    public List<Warning> clearWarnings(@Nullable String key) {
        return edit(CLEAR, list -> key == null ? new WarningList(List.of()) : list.without(key));
    }

    /** By the key of each warning, when it was last raised. */
    public Map<String, String> warningStamps() {
        return WarningList.read(session.read(nodes.warnings()), nodes).lastRaised();
    }

    /** Clears the warnings that still have these {@link #warningStamps}, and returns them. */
    public List<Warning> clearUnlessRaisedAgain(Map<String, String> raisedAt) {
        return edit(CLEAR, list -> {
            WarningList left = list;
            for (Map.Entry<String, String> raised : raisedAt.entrySet()) {
                if (raised.getValue().equals(list.lastRaised().get(raised.getKey()))) {
                    left = left.without(raised.getKey());
                }
            }
            return left;
        });
    }

    /** Returns the warnings that this has cleared. */
    private List<Warning> edit(String purpose, UnaryOperator<WarningList> edit) {
        List<Warning> cleared = new ArrayList<>();
        session.update(purpose + nodes.name(), nodes.warnings(), stored -> {
            WarningList before = WarningList.read(stored, nodes);
            WarningList after = edit.apply(before);
            cleared.clear();
            before.warnings().stream()
                    .filter(warning -> !after.contains(warning.key()))
                    .forEach(cleared::add);
            return stored == null && after.warnings().isEmpty() ? null : after.toBytes();
        });
        return cleared;
    }

    /** The job's state, for reading only. A running job may change it between two calls. */
    public JobStore readOnlyStore() {
        return new JobStore() {
            @Override
            public byte @Nullable [] read(String name) {
                return session.read(nodes.entry(name));
            }

            @Override
            public List<String> names() {
                return session.children(nodes.state());
            }

            @Override
            public void write(Map<String, byte[]> entries, Collection<String> deletions) {
                throw new UnsupportedOperationException("Writing needs the lock of " + nodes.name());
            }
        };
    }

    /**
     * Takes the job's lock without waiting, for a command that changes a stopped job's state.
     *
     * @param command names the command to whoever finds the lock taken, as in {@code position --set}
     * @throws InvalidInputException naming the holder, if there is one
     */
    public LockedJob lock(String command) {
        JobLock lock = JobLock.tryAcquire(session, nodes, Contender.thisProcess(command, null), JobLock.Mode.EXCLUSIVE);
        if (lock == null) {
            throw new InvalidInputException(
                    JobCodes.BUSY,
                    nodes.name() + " is running: " + Contender.describeHolder(session, nodes) + " holds its lock.",
                    "Stop that process and any that stand by, then try again. The lock of a killed process goes within "
                            + session.settings().sessionTimeout().toSeconds() + " seconds.");
        }
        return new LockedJob(lock);
    }
}
