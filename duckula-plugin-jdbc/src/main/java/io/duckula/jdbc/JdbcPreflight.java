package io.duckula.jdbc;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says whether a job's tables can be written, and where. It changes nothing. */
final class JdbcPreflight {
    private final JdbcSettings settings;
    private final Server server;
    private final TargetCatalog catalog;
    private final TargetSchema schema;
    private final JdbcSession session;

    JdbcPreflight(JdbcSession session) {
        this.settings = session.settings();
        this.session = session;
        this.server = session.server();
        this.catalog = new TargetCatalog(session);
        this.schema = new TargetSchema(session);
    }

    List<Finding> findings(List<Table> sources, PluginContext context) {
        Map<TargetName, TargetTable> targets =
                catalog.tables(sources.stream().map(schema::nameOf).toList());
        Map<TargetName, TargetName> spellings = new HashMap<>();
        List<Finding> findings = new ArrayList<>();
        for (Table source : sources) {
            TargetName name = schema.nameOf(source);
            TargetName first = spellings.computeIfAbsent(server.canonical(name), unused -> name);
            findings.addAll(
                    first.equals(name)
                            ? check(source, targets.get(server.canonical(name)), context)
                            : List.of(Finding.error(sameTable(first.toString(), name))));
        }
        if (!settings.firesTriggers()) {
            targets.values().stream()
                    .filter(target -> !target.hasMarkedKey())
                    .limit(1)
                    .filter(target -> !settings.dialect().showsTriggers(session, target.name()))
                    .forEach(target -> findings.add(Finding.warning(
                            JdbcCodes.TRIGGER,
                            "The user cannot see whether " + target.name()
                                    + " has triggers, so each batch is read back before it is committed.",
                            "To write faster, grant the user TRIGGER on the target's tables.")));
        }
        return findings;
    }

    static FatalException sameTable(String one, TargetName other) {
        return new FatalException(
                JdbcCodes.TABLE,
                "To the target, " + one + " and " + other
                        + " are the same table, since it shortens names or ignores their case.",
                "Give one of them another name with the rule item dbtb.");
    }

    private List<Finding> check(Table source, @Nullable TargetTable target, PluginContext context) {
        try {
            TableMapping.keyOf(source);
            if (target == null && settings.createTables()) {
                return List.of(Finding.ok("The table " + schema.nameOf(source) + " will be created."));
            }
            List<Finding> found =
                    TableCheck.of(source, schema.planned(source, schema.require(source, target)), settings, context);
            return found.isEmpty()
                    ? List.of(Finding.ok(source.qualifiedName() + " goes to " + schema.nameOf(source) + "."))
                    : found;
        } catch (FatalException e) {
            return List.of(Finding.error(e));
        }
    }

    List<@Nullable Location> locations(List<Table> sources) {
        Map<TargetName, TargetTable> targets =
                catalog.keys(sources.stream().map(schema::nameOf).toList());
        List<@Nullable Location> locations = new ArrayList<>();
        for (Table source : sources) {
            try {
                locations.add(locate(source, targets));
            } catch (FatalException refusedByCheck) {
                locations.add(null);
            }
        }
        return locations;
    }

    /** The first source of a missing table adds it to the targets, so that its shards list their keys in one order. */
    private @Nullable Location locate(Table source, Map<TargetName, TargetTable> targets) {
        List<Integer> key = TableMapping.keyOf(source);
        TargetName name = schema.nameOf(source);
        if (settings.createTables()) {
            Map<String, Integer> parts = new LinkedHashMap<>();
            key.forEach(column -> parts.put(source.columnName(column), 0));
            targets.putIfAbsent(
                    server.canonical(name),
                    new TargetTable(
                            server.asStored(name), List.of(), List.of(new TargetKey("", true, parts)), List.of()));
        }
        TargetTable target = targets.get(server.canonical(name));
        if (target == null) {
            return null;
        }
        return target.uniqueKeys().stream()
                .map(unique -> unique.columns().stream().map(source::indexOf).toList())
                .filter(columns -> Set.copyOf(columns).equals(Set.copyOf(key)))
                .findFirst()
                .or(() -> Optional.of(key).filter(toBeApplied -> settings.appliesDdl()))
                .map(columns -> Location.of("the table " + target.name(), columns)
                        .inTable(
                                server.identity(),
                                target.name().schema(),
                                target.name().table()))
                .orElse(null);
    }
}
