package io.duckula.dump;

import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableSelection;
import io.duckula.dump.chunk.ScanLimits;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a dump reads, and what it must know of its target.
 *
 * @param tables lists what to read, at each start
 * @param purpose any text that changes when what is dumped, or where to, does. A dump resumes only for the same.
 * @param tombstoneLifetime how long a versioned target remembers a delete; null for any other target
 */
public record Dump(
        Function<SnapshotReader, List<TableSelection>> tables,
        ScanLimits limits,
        String purpose,
        @Nullable Duration tombstoneLifetime) {
    /** Keeps the jobs that write the same tables from writing while a dump does. */
    public interface WriterLock extends AutoCloseable {
        /** For a dump whose caller has seen to that. */
        WriterLock NONE = new WriterLock() {};

        /** Keeps other writers of these tables out, if need be, until {@link #close}. It may be called again. */
        default void claim(List<TableName> tables) {}

        /** The entries to store with the first progress of a dump that starts afresh. */
        default Map<String, byte[]> begin() {
            return Map.of();
        }

        @Override
        default void close() {}
    }
}
