package io.duckula.common.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.duckula.common.JobCodes;
import io.duckula.common.pipeline.Route;
import io.duckula.common.request.RequestProgress;
import io.duckula.common.zk.StoredJson;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.receiver.Receiver;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The state of a task whose target commits each checkpoint with the changes before it. A checkpoint goes to the target first and to
 * the store second, so after a crash the store is at most one commit behind. What a checkpoint refers to, such as the schema history,
 * is stored before either.
 *
 * <p>Commits are numbered within a series. A checkpoint that is stored in any other way, as by a move by hand, ends the series, and
 * what the target has then no longer counts.
 */
final class CommitLog implements JobStore {
    static final String ENTRY = "commit";
    private static final StoredJson<Id> ID = new StoredJson<>(Id.class, 1);
    private static final StoredJson<Commit> COMMIT = new StoredJson<>(Commit.class, 1);

    /** The number 0 is that of a series without a commit. */
    record Id(String series, long number) {}

    /** How far a request has come. */
    record Load(String request, RequestProgress progress) {}

    /** What the target keeps. {@code position} is as users type it, and {@code entries} are those of the store that have changed. */
    record Commit(
            Id id,
            @Nullable String position,
            Map<String, byte[]> entries,
            @Nullable Load load) {}

    private final JobStore store;
    private final JobContext context;
    private @Nullable Id last;
    private @Nullable Consumer<Map<String, byte[]>> committing;

    private CommitLog(JobContext context) {
        this.store = context.store();
        this.context = context;
        this.last = storedId();
    }

    /** Shuts the task's former owners out of the target, and brings the store level with it. It connects only if it must. */
    static CommitLog recover(CommittingTarget target, JobContext context) {
        CommitLog log = new CommitLog(context);
        Id stored = log.last;
        if (stored != null) {
            Route route = target.receiver().open(context);
            try {
                byte[] found = route.receiver().lastCheckpoint();
                log.catchUp(
                        target,
                        stored,
                        found == null
                                ? null
                                : COMMIT.unpack(found, "the checkpoint in the target of " + context.jobName()));
            } finally {
                route.close();
            }
        }
        return log;
    }

    private @Nullable Id storedId() {
        byte[] stored = store.read(ENTRY);
        return stored == null ? null : ID.read(stored, "the last commit of " + context.jobName());
    }

    private void catchUp(CommittingTarget target, Id stored, @Nullable Commit found) {
        boolean sameSeries = found != null && found.id.series.equals(stored.series);
        // Even the very next commit may refer to schema history that was stored after the backup.
        boolean restored = found != null && found.position != null && Restored.isPending(store);
        if (found != null && !restored && found.id.equals(new Id(stored.series, stored.number + 1))) {
            take(found);
        } else if (found != null && (sameSeries ? found.id.number > stored.number : stored.number > 0)) {
            skipTo(found, target);
        } else if (stored.number > 0 && (found == null || !found.id.equals(stored))) {
            context.warn(
                    "checkpoint-lost",
                    "The target lacks the last checkpoint that it has committed. It may have lost changes too, and the last ones may now come twice.",
                    "If the target was replaced on purpose, clear this warning. Otherwise move the task back with `duckula position`.");
        }
    }

    /** The schema history and the requests between the two checkpoints are lost, which a move makes up for. */
    private void skipTo(Commit found, CommittingTarget target) {
        if (found.position == null || !Restored.isPending(store)) {
            String task = context.jobName().substring(context.jobName().indexOf('/') + 1);
            throw new FatalException(
                    JobCodes.CHECKPOINT_BEHIND,
                    "The target has committed more than ZooKeeper knows of, so changes would be sent twice. ZooKeeper may have been put back to an earlier state.",
                    "Run `duckula position " + task + " --set " + requireNonNullElse(found.position, "POSITION")
                            + "` to go on from the target's checkpoint.");
        }
        if (found.load != null) {
            context.requests().save(found.load.request, found.load.progress);
        }
        target.mover().accept(found.position, context);
        last = null;
    }

    /** The id is stored last, so that a crash in between only has this repeated. */
    private void take(Commit commit) {
        if (commit.load != null) {
            context.requests().save(commit.load.request, commit.load.progress);
        }
        Map<String, byte[]> entries = new HashMap<>(commit.entries);
        entries.put(ENTRY, ID.write(commit.id));
        store.write(entries, List.of());
        last = commit.id;
    }

    /** Starts a series unless one is under way. Call it once the source has fixed its start, which must not wait for the target. */
    void begin() {
        if (last == null) {
            Id first = new Id(UUID.randomUUID().toString(), 0);
            store.write(Map.of(ENTRY, ID.write(first)), List.of());
            last = first;
        }
    }

    /** Has the source store a position as part of the receiver's commit. Returns false, with nothing committed, if it refuses to. */
    <P> boolean commit(Source<P> source, P position, Receiver receiver, @Nullable Load load) {
        Id next = new Id(requireNonNull(last).series, requireNonNull(last).number + 1);
        Consumer<Map<String, byte[]>> both = entries -> {
            Commit commit = new Commit(next, source.progress(position).position(), entries, load);
            receiver.commitWith(COMMIT.pack(commit));
            take(commit);
        };
        committing = both;
        try {
            source.checkpoint(position);
        } finally {
            committing = null;
        }
        if (!next.equals(last) && !source.refusedCheckpoint()) {
            both.accept(Map.of());
        }
        return next.equals(last);
    }

    @Override
    public void writeCheckpoint(Map<String, byte[]> entries) {
        if (committing == null) {
            store.write(entries, List.of());
        } else {
            committing.accept(entries);
        }
    }

    @Override
    public byte @Nullable [] read(String name) {
        return store.read(name);
    }

    @Override
    public List<String> names() {
        return store.names();
    }

    @Override
    public void write(Map<String, byte[]> entries, Collection<String> deletions) {
        store.write(entries, deletions);
    }

    @Override
    public void update(String name, Function<byte @Nullable [], byte[]> change) {
        store.update(name, change);
    }
}
