package io.duckula.engine.preflight;

import static java.util.Objects.requireNonNull;

import io.duckula.common.source.catalog.MetadataReader;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore.Snapshot;
import io.duckula.engine.config.EngineContext;
import io.duckula.plugin.FatalException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Gives an instance without {@code timeZone} that of its server. The zone is then stored in the spec and stays, since the dates
 * that a target already holds were read in it.
 */
public final class ServerTimeZone {
    private ServerTimeZone() {}

    /** Stores the server's zone in the instance's spec, unless that has one. */
    public static void adopt(String instanceId, EngineContext engine) {
        SpecKey key = new SpecKey(Kind.INSTANCE, instanceId);
        while (!hasZone(engine.specs().document(key))) {
            Snapshot stored = engine.specs().snapshot();
            SpecDocument document = stored.documents().get(key);
            if (document != null && !hasZone(document)) {
                SpecDocument adopted = withZone(document, engine);
                if (engine.specs().save(stored, List.of(adopted))) {
                    LoggerFactory.getLogger(ServerTimeZone.class)
                            .info(
                                    "{} takes the time zone of its server, {}.",
                                    key,
                                    adopted.members().get(InstanceSpec.TIME_ZONE));
                }
            }
        }
    }

    /** The instance as it will be after its first use. It stores nothing. */
    public static InstanceSpec preview(String instanceId, EngineContext engine) {
        SpecDocument document = engine.specs().document(new SpecKey(Kind.INSTANCE, instanceId));
        return (InstanceSpec) (hasZone(document) ? document : withZone(document, engine))
                .read(engine.specs().secrets())
                .spec();
    }

    /** What to store for an instance that is applied over another: leaving the member out does not give up its zone. */
    public static SpecDocument keep(SpecDocument applied, @Nullable SpecDocument stored) {
        return applied.key().kind() == Kind.INSTANCE && stored != null && hasZone(stored) && !hasZone(applied)
                ? applied.with(
                        InstanceSpec.TIME_ZONE, requireNonNull(stored.members().get(InstanceSpec.TIME_ZONE)))
                : applied;
    }

    private static boolean hasZone(SpecDocument instance) {
        return instance.members().containsKey(InstanceSpec.TIME_ZONE);
    }

    private static SpecDocument withZone(SpecDocument instance, EngineContext engine) {
        MetadataReader.ServerZone zone;
        try (MetadataReader metadata = engine.source(
                        (InstanceSpec) instance.read(engine.specs().secrets()).spec())
                .metadata()) {
            zone = metadata.timeZone();
        }
        if (zone.id() != null) {
            return instance.with(InstanceSpec.TIME_ZONE, zone.id());
        }
        String offset = zone.offset().getId().replace("Z", "+00:00");
        throw new FatalException(
                PreflightCodes.TIME_ZONE_AMBIGUOUS,
                instance.key() + " has no timeZone, and its server calls its own '" + zone.name() + "', now at "
                        + offset + ", which does not say which region's rules hold.",
                "Give the instance the zone that its dates are written in, such as `timeZone: Asia/Shanghai`, or `timeZone: '"
                        + offset + "'` if it has no summer time.");
    }
}
