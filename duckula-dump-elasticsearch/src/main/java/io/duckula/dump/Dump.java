package io.duckula.dump;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.PluginNotes;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableSelection;
import io.duckula.dump.chunk.ScanLimits;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What a dump reads, and what it must know of its target.
 *
 * @param tables lists what to read, at each start
 * @param purpose any text that changes when what is dumped, or where to, does. A dump resumes only for the same.
 * @param tombstoneLifetime how long a versioned target remembers a delete; null for any other target
 * @param start gives the entries to store with the first progress of a dump that starts afresh
 */
public record Dump(
        Function<SnapshotReader, List<TableSelection>> tables,
        ScanLimits limits,
        String purpose,
        @Nullable Duration tombstoneLifetime,
        Supplier<Map<String, byte[]>> start) {
    /** The stored progress if that is unfinished and has this purpose. Otherwise it stores a new start. */
    public DumpProgress resumeOrBegin(SnapshotReader reader, JobContext context) {
        String digest = UUID.nameUUIDFromBytes(purpose.getBytes(UTF_8)).toString();
        DumpProgress stored = DumpProgress.read(context.store());
        if (stored != null && !stored.finished() && stored.purpose().equals(digest)) {
            LoggerFactory.getLogger(Dump.class).info("{} resumes after {} rows.", context.jobName(), stored.rows());
            return stored;
        }
        // Rules that are refused must leave the last dump's start as it is.
        requireNonNull(tables.apply(reader));
        DumpProgress first = new DumpProgress(digest, null, 0, false);
        Map<String, byte[]> entries = new HashMap<>(start.get());
        entries.put(DumpProgress.ENTRY, DumpProgress.FORM.write(first));
        // What a plugin noted of its target concerns writes that are all made again now.
        context.store().write(entries, List.of(PluginNotes.ENTRY));
        return first;
    }
}
