package io.duckula.engine.preflight;

import io.duckula.common.source.catalog.MetadataReader;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.engine.config.EngineContext;
import io.duckula.plugin.DuckulaException;
import java.util.HashMap;
import java.util.Map;

/**
 * The connections of one round of checks, one to each instance that is asked. They take no versions, so they store nothing.
 * An instance that has failed is not tried again in that round, and another job's not in later rounds either, since each attempt
 * at a server behind a firewall takes seconds. One thread uses it.
 */
final class SourceConnections implements AutoCloseable {
    private final EngineContext engine;
    private final String own;
    private final Map<String, DuckulaException> outOfReach;
    private final Map<String, DuckulaException> failures = new HashMap<>();
    private final Map<String, MetadataReader> metadata = new HashMap<>();
    private final Map<String, SnapshotReader> readers = new HashMap<>();

    /** {@code outOfReach} outlasts the round, and collects the failures of all instances but the job's own. */
    SourceConnections(String own, Map<String, DuckulaException> outOfReach, EngineContext engine) {
        this.own = own;
        this.outOfReach = outOfReach;
        this.engine = engine;
    }

    /** Whether the job waits for this instance during an outage, in place of passing it over. */
    boolean isOwn(InstanceSpec instance) {
        return instance.id().equals(own);
    }

    MetadataReader metadata(InstanceSpec instance) {
        Map<String, DuckulaException> failed = isOwn(instance) ? failures : outOfReach;
        DuckulaException earlier = failed.get(instance.id());
        if (earlier != null) {
            throw earlier;
        }
        try {
            return metadata.computeIfAbsent(
                    instance.id(), id -> engine.source(instance).metadata());
        } catch (DuckulaException e) {
            failed.put(instance.id(), e);
            throw e;
        }
    }

    SnapshotReader reader(InstanceSpec instance) {
        return readers.computeIfAbsent(
                instance.id(), id -> engine.source(instance).unversioned().reader());
    }

    @Override
    public void close() {
        metadata.values().forEach(MetadataReader::close);
        readers.values().forEach(SnapshotReader::close);
    }
}
