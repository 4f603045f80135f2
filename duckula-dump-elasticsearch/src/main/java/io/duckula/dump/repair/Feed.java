package io.duckula.dump.repair;

import io.duckula.common.pipeline.BadRows;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableSelection;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.plugin.business.Transformer;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one instance that a request reads.
 *
 * @param tables lists them as they are at the call
 * @param stages the filters and plugins that they pass; null for those of the job that carries the request out
 * @param parking null unless a bad row is parked
 */
public record Feed(
        Supplier<SnapshotReader> source,
        Function<SnapshotReader, List<TableSelection>> tables,
        ScanLimits limits,
        @Nullable List<Transformer> stages,
        @Nullable BadRows parking) {}
