package io.duckula.task.history;

import static java.util.Objects.requireNonNull;

import io.duckula.common.job.JobStore;
import io.duckula.common.mysql.schema.Catalog;
import io.duckula.plugin.RetriableException;
import io.duckula.task.history.Checkpoint.Segment;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A task's checkpoint with its histories, for the process that holds the task's lock. A method that fails changes
 * nothing here, and may be called again. One thread at a time uses it.
 */
public final class TaskState {
    private static final int MAX_SEGMENTS = 32;
    private static final int MAX_SCHEMA_VERSIONS = 10_000;

    /** How stale the stored time of an idle task's checkpoint may get; its lag while stopped is counted from that. */
    private static final Duration IDLE_REWRITE = Duration.ofMinutes(1);

    private final JobStore store;
    private final SchemaSegments segments;
    private final Clock clock;
    private @Nullable Checkpoint checkpoint;
    private PositionHistory positions;

    public TaskState(JobStore store, Clock clock) {
        this.store = store;
        this.segments = new SchemaSegments(store);
        this.clock = clock;
        this.checkpoint = Checkpoint.read(store);
        this.positions = PositionHistory.read(store);
    }

    /** Null if the task has never started. */
    public @Nullable Checkpoint checkpoint() {
        return checkpoint;
    }

    /** The schema history, oldest first. */
    public List<SchemaVersion> schemaVersions() {
        return checkpoint == null ? List.of() : segments.read(checkpoint.schema());
    }

    /** The tracked catalog as of the checkpoint. */
    public Catalog catalog() {
        return SchemaVersion.fold(schemaVersions());
    }

    /** The tracked catalog as of an earlier place, or null if the history does not cover it. */
    public @Nullable Catalog catalogAt(Place place) {
        List<SchemaVersion> versions = versionsUpTo(place);
        return versions.isEmpty() ? null : SchemaVersion.fold(versions);
    }

    private List<SchemaVersion> versionsUpTo(Place place) {
        if (checkpoint == null || !place.isAtOrBefore(checkpoint.place())) {
            return List.of();
        }
        return versionsBefore(place);
    }

    private List<SchemaVersion> versionsBefore(Place place) {
        return schemaVersions().stream()
                .takeWhile(version -> version.place().isAtOrBefore(place))
                .toList();
    }

    /** Moves the checkpoint on, over the schema versions that arose since the last one. */
    public void advance(Place place, String rules, List<SchemaVersion> added) {
        Checkpoint last = requireNonNull(checkpoint);
        if (added.isEmpty()
                && place.isSameAs(last.place())
                && rules.equals(last.rules())
                && place.timeMillis() - last.place().timeMillis() < IDLE_REWRITE.toMillis()) {
            return;
        }
        List<Segment> schema = new ArrayList<>(last.schema());
        boolean compacts = !added.isEmpty() && schema.size() >= MAX_SEGMENTS;
        if (compacts) {
            schema = List.of(segments.write(pruned(
                    Stream.concat(schemaVersions().stream(), added.stream()).toList())));
        } else if (!added.isEmpty()) {
            schema.add(segments.write(added));
        }
        long now = clock.millis();
        save(
                new Checkpoint(place, rules, schema),
                positions.isDue(now) ? positions.plus(new PositionHistory.Entry(now, place, "")) : null);
        if (compacts) {
            tidy();
        }
    }

    /**
     * Puts the checkpoint anywhere. Schema versions after the place are dropped, since reading on finds them again.
     *
     * @param catalog the definitions as of the place
     * @param note for the position history
     */
    public void place(Place place, String rules, Catalog catalog, String note) {
        long now = clock.millis();
        List<SchemaVersion> versions = new ArrayList<>(versionsBefore(place));
        boolean skipsDdl = checkpoint != null && !place.isAtOrBefore(checkpoint.place());
        if (skipsDdl) {
            // What happened to the tables in the stretch that is skipped is not known, so no rewind may trust these.
            versions.clear();
        }
        versions.add(new SchemaVersion(place, now, catalog.snapshot()));
        PositionHistory history = positions;
        if (checkpoint != null && !checkpoint.place().isSameAs(place)) {
            history = history.plus(new PositionHistory.Entry(now, checkpoint.place(), "before it was moved"));
        }
        save(
                new Checkpoint(place, rules, List.of(segments.write(pruned(versions)))),
                history.plus(new PositionHistory.Entry(now, place, note)));
        tidy();
    }

    /** Folds the versions that no entry of the position history can need into one. */
    private List<SchemaVersion> pruned(List<SchemaVersion> versions) {
        long oldest = clock.millis() - PositionHistory.SPAN.toMillis();
        int expired = (int) versions.stream()
                .takeWhile(version -> version.recordedMillis() < oldest)
                .count();
        int folded = Math.max(expired, versions.size() - MAX_SCHEMA_VERSIONS);
        if (folded < 2) {
            return versions;
        }
        SchemaVersion last = versions.get(folded - 1);
        List<SchemaVersion> kept = new ArrayList<>();
        kept.add(new SchemaVersion(
                last.place(),
                last.recordedMillis(),
                SchemaVersion.fold(versions.subList(0, folded)).snapshot()));
        kept.addAll(versions.subList(folded, versions.size()));
        return kept;
    }

    private void save(Checkpoint next, @Nullable PositionHistory changedHistory) {
        Map<String, byte[]> entries = new HashMap<>();
        entries.put(Checkpoint.ENTRY, Checkpoint.FORM.write(next));
        if (changedHistory != null) {
            entries.put(PositionHistory.ENTRY, changedHistory.toBytes());
        }
        store.write(entries, List.of());
        checkpoint = next;
        positions = changedHistory == null ? positions : changedHistory;
    }

    /** The checkpoint is stored by now, so a failure here must not look as if it were not. */
    private void tidy() {
        try {
            segments.deleteAllBut(requireNonNull(checkpoint).schema());
        } catch (RetriableException e) {
            LoggerFactory.getLogger(TaskState.class).debug("Unused schema segments stay until the next compaction", e);
        }
    }
}
