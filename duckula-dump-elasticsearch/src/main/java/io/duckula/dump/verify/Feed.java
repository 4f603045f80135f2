package io.duckula.dump.verify;

import io.duckula.common.mysql.read.ReadServer;
import io.duckula.common.mysql.read.SourceReader;
import io.duckula.dump.chunk.TableSelection;
import io.duckula.plugin.receiver.Inspector;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What one instance contributes to a target.
 *
 * @param inspector opens the target as the jobs of this instance see it
 * @param tables lists them as they are at the call
 */
public record Feed(
        String instance,
        ReadServer.Connector source,
        Supplier<Inspector> inspector,
        Function<SourceReader, List<TableSelection>> tables) {}
