package io.duckula.task.history;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.duckula.common.job.JobStore;
import io.duckula.common.zk.StoredJson;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Earlier checkpoints of a task, oldest first, for an operator to rewind to: one for each five minutes of the last day,
 * one for each hour of the last week, and those from which the task was moved.
 */
public record PositionHistory(List<Entry> entries) {
    /** How far back the history goes, and with it the schema history. */
    static final Duration SPAN = Duration.ofDays(7);

    static final String ENTRY = "positions";

    private static final String WHAT = "a task's position history";
    private static final StoredJson<PositionHistory> FORM = new StoredJson<>(PositionHistory.class, 1);
    private static final Duration RECENT = Duration.ofDays(1);
    private static final Duration RECENT_STEP = Duration.ofMinutes(5);
    private static final Duration OLD_STEP = Duration.ofHours(1);

    /** A checkpoint, and when it was stored; {@code note} is empty for one that time alone put here. */
    public record Entry(
            long recordedMillis, @JsonProperty("place") StoredPosition position, String note) {}

    /** The stored history; empty if there is none. */
    public static PositionHistory read(JobStore store) {
        byte[] stored = store.read(ENTRY);
        return stored == null ? new PositionHistory(List.of()) : FORM.read(Gzip.unpack(stored, WHAT), WHAT);
    }

    boolean isDue(long nowMillis) {
        return entries.isEmpty()
                || nowMillis - entries.get(entries.size() - 1).recordedMillis >= RECENT_STEP.toMillis();
    }

    PositionHistory plus(Entry added) {
        List<Entry> kept = new ArrayList<>();
        long lastKeptStep = -1;
        for (Entry entry : entries) {
            long age = added.recordedMillis - entry.recordedMillis;
            long step = entry.recordedMillis / OLD_STEP.toMillis();
            if (age <= SPAN.toMillis() && (age <= RECENT.toMillis() || step != lastKeptStep || !entry.note.isEmpty())) {
                kept.add(entry);
                lastKeptStep = step;
            }
        }
        kept.add(added);
        return new PositionHistory(kept);
    }

    /** The stored form. Very large GTID sets cost it its oldest entries, since it must fit beside the checkpoint. */
    byte[] toBytes() {
        byte[] packed = FORM.pack(this);
        return packed.length <= JobStore.MAX_WRITE_BYTES / 2 || entries.size() == 1
                ? packed
                : new PositionHistory(entries.subList(entries.size() / 2, entries.size())).toBytes();
    }
}
