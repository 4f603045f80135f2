package io.duckula.ops.preflight;

import static java.util.Objects.requireNonNull;

import io.duckula.common.mysql.MysqlSession;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.spec.SpecStore.Snapshot;
import io.duckula.common.text.TimeZones;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Gives an instance without {@code timeZone} that of its server. The zone is then stored in the spec and stays, since the dates
 * that a target already holds were read in it.
 */
public final class ServerTimeZone {
    private static final Set<String> UTC_NAMES = Set.of("UTC", "GMT", "UCT");

    private ServerTimeZone() {}

    /** Stores the server's zone in the instance's spec, unless that has one. */
    public static void adopt(String instanceId, SpecStore specs) {
        SpecKey key = new SpecKey(Kind.INSTANCE, instanceId);
        while (!hasZone(specs.document(key))) {
            Snapshot stored = specs.snapshot();
            SpecDocument document = stored.documents().get(key);
            if (document != null && !hasZone(document)) {
                SpecDocument adopted = withZone(document, specs);
                if (specs.save(stored, List.of(adopted))) {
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
    public static InstanceSpec preview(String instanceId, SpecStore specs) {
        SpecDocument document = specs.document(new SpecKey(Kind.INSTANCE, instanceId));
        return (InstanceSpec) (hasZone(document) ? document : withZone(document, specs))
                .read(specs.secrets())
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

    /** A server that follows its system knows only an abbreviation, and CST stands for China, Chicago and Cuba. */
    private static SpecDocument withZone(SpecDocument instance, SpecStore specs) {
        Map<String, String> server;
        try (Instances instances = new Instances(instance.key().id(), new HashMap<>())) {
            MysqlSession session = instances.session(
                    (InstanceSpec) instance.read(specs.secrets()).spec());
            server = session.query("SELECT @@global.time_zone AS zone, @@system_time_zone AS abbreviation,"
                            + " TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', @@global.time_zone)) AS now,"
                            + " CONVERT_TZ('2024-01-01', '+00:00', @@global.time_zone) = '2024-01-01'"
                            + " AND CONVERT_TZ('2024-07-01', '+00:00', @@global.time_zone) = '2024-07-01' AS is_utc")
                    .get(0);
        }
        String zone = requireNonNull(server.get("zone"));
        String name = zone.equalsIgnoreCase("SYSTEM") ? requireNonNull(server.get("abbreviation")) : zone;
        if ("1".equals(server.get("is_utc")) && (UTC_NAMES.contains(name) || name.equals("+00:00"))) {
            return instance.with(InstanceSpec.TIME_ZONE, "UTC");
        }
        InvalidInputException unknown = null;
        if (!zone.equalsIgnoreCase("SYSTEM")) {
            try {
                return instance.with(
                        InstanceSpec.TIME_ZONE, TimeZones.parse(zone).getId());
            } catch (InvalidInputException e) {
                unknown = e;
            }
        }
        String offset = ZoneOffset.ofTotalSeconds(Integer.parseInt(requireNonNull(server.get("now"))))
                .getId()
                .replace("Z", "+00:00");
        throw new FatalException(
                PreflightCodes.TIME_ZONE_AMBIGUOUS,
                instance.key() + " has no timeZone, and its server calls its own '" + name + "', now at " + offset
                        + ", which does not say which region's rules hold.",
                "Give the instance the zone that its dates are written in, such as `timeZone: Asia/Shanghai`, or `timeZone: '"
                        + offset + "'` if it has no summer time.",
                unknown);
    }
}
