package io.duckula.jdbc;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says whether a job's tables can be written, and where. It changes nothing. */
final class JdbcPreflight {
    private final JdbcSettings settings;
    private final Server server;
    private final TargetCatalog catalog;
    private final TargetSchema schema;

    JdbcPreflight(JdbcSession session) {
        this.settings = session.settings();
        this.server = session.server();
        this.catalog = new TargetCatalog(session);
        this.schema = new TargetSchema(session);
    }

    List<Finding> findings(List<Table> sources) {
        Map<TargetName, TargetTable> targets =
                catalog.tables(sources.stream().map(schema::nameOf).toList());
        return sources.stream()
                .map(source -> schema.check(source, targets.get(server.canonical(schema.nameOf(source)))))
                .toList();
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
            Set<String> columns = key.stream()
                    .map(column -> source.columns().get(column).name())
                    .collect(Collectors.toCollection(LinkedHashSet::new));
            targets.putIfAbsent(
                    server.canonical(name), new TargetTable(server.asStored(name), List.of(), List.of(columns)));
        }
        TargetTable target = targets.get(server.canonical(name));
        if (target == null) {
            return null;
        }
        return target.uniqueKeys().stream()
                .map(columns -> columns.stream().map(source::indexOf).toList())
                .filter(columns -> Set.copyOf(columns).equals(Set.copyOf(key)))
                .findFirst()
                .map(columns -> Location.of("the table " + target.name(), columns)
                        .inTable(
                                server.identity(),
                                target.name().schema(),
                                target.name().table()))
                .orElse(null);
    }
}
