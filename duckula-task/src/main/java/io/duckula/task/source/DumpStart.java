package io.duckula.task.source;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.duckula.common.job.JobStore;
import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.spool.Scratch;
import io.duckula.common.zk.StoredJson;
import io.duckula.task.binlog.Locator;
import io.duckula.task.binlog.ServerBinlog;
import io.duckula.task.history.StoredPosition;
import io.duckula.task.history.VersionBase;
import io.duckula.task.position.PositionSpec;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where in the log a dump began, kept among that dump's state. Every row that it sent was read after this position.
 *
 * @param rules their text
 * @param task the task that the dump is based on, or null
 * @param repeated whether the dump had run before, so that its target may hold rows that were deleted before this position
 */
public record DumpStart(
        String instance,
        String middleware,
        String rules,
        @Nullable String task,
        @JsonProperty("place") StoredPosition position,
        boolean repeated) {
    private static final String ENTRY = "start";
    private static final StoredJson<DumpStart> FORM = new StoredJson<>(DumpStart.class, 1);

    /** The end of the log of the server that the instance's jobs read. */
    public static StoredPosition now(ConnectionSettings settings, VersionBase versions, Scratch scratch) {
        try (ServerBinlog server = new ServerSelector(settings, scratch, true).open(versions.server())) {
            return StoredPosition.of(server.settings().identity(), new Locator(server).locate(PositionSpec.Edge.NOW));
        }
    }

    /** The stored start, or null if the dump has never run. */
    public static @Nullable DumpStart read(JobStore store) {
        byte[] stored = store.read(ENTRY);
        return stored == null ? null : FORM.read(stored, "a dump's start");
    }

    /** This start, to be written to the dump's store. */
    public Map<String, byte[]> entries() {
        return Map.of(ENTRY, FORM.write(this));
    }
}
