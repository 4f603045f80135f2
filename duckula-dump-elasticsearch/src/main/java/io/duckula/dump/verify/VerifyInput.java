package io.duckula.dump.verify;

import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableSelection;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.receiver.Inspector;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The tables of one instance that are written to a target.
 *
 * @param inspector opens the target as the jobs of this instance see it
 * @param tables lists them as they are at the call
 * @param transformer opens what makes of a row the one change that is written for it, or none; it may ask
 *     the feed's inspector
 */
public record VerifyInput(
        String instance,
        Supplier<SnapshotReader> source,
        Supplier<Inspector> inspector,
        Function<SnapshotReader, List<TableSelection>> tables,
        BiFunction<PluginContext, Inspector, Transformer> transformer) {}
