package io.duckula.dump;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.duckula.common.job.JobStore;
import io.duckula.common.source.read.ScanPosition;
import io.duckula.common.zk.StoredJson;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a dump is delivered, in its stored form.
 *
 * @param purpose a digest of what is dumped where; progress towards anything else is void
 * @param position null until the first chunk is delivered
 * @param rows how many rows were delivered up to there
 */
public record DumpProgress(
        String purpose, @JsonProperty("cursor") @Nullable ScanPosition position, long rows, boolean finished) {
    static final String ENTRY = "progress";
    static final StoredJson<DumpProgress> FORM = new StoredJson<>(DumpProgress.class, 1);

    /** The stored progress, or null if the dump has never started. */
    public static @Nullable DumpProgress read(JobStore store) {
        byte[] stored = store.read(ENTRY);
        return stored == null ? null : FORM.read(stored, "a dump's progress");
    }

    public void store(JobStore store) {
        store.write(Map.of(ENTRY, FORM.write(this)), List.of());
    }
}
