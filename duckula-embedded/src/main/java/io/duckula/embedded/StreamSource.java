package io.duckula.embedded;

import io.duckula.common.Installation;
import io.duckula.common.SourceCodes;
import io.duckula.common.job.JobStore;
import io.duckula.common.rule.NameCase;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.SourceDatabase;
import io.duckula.common.source.TaskStream;
import io.duckula.common.source.catalog.MetadataReader;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.text.TimeZones;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;

/** A stream's source and tables, over one view of its state. */
record StreamSource(StreamSettings settings, ZoneId zone, SourceDatabase database, NameCase nameCase, JobStore store) {
    static StreamSource of(StreamSettings settings, ZoneId zone, JobStore store, Installation installation) {
        SourceDatabase database = settings.address()
                .connector()
                .open(settings.instance(zone), StreamState.asInstance(store), installation);
        NameCase asking = database::ignoresCase;
        return new StreamSource(settings, zone, database, asking.remembered(), store);
    }

    /**
     * Logs in, checks the tables that are new to the stream, and returns the time zone. A table that it has run with may have been dropped
     * since, and the changes before that are still due.
     */
    static ZoneId check(StreamSettings settings, StreamHost host) {
        if (settings.tables().isEmpty()) {
            throw new InvalidInputException(
                    "The stream has no tables.", "Call tables(), as in tables(\"shop.orders\").");
        }
        StreamState state = StreamState.read(host.stored());
        StreamSource source = of(settings, ZoneOffset.UTC, host.stored(), host.installation());
        try (MetadataReader metadata = source.database.metadata()) {
            settings.tables().stream()
                    .filter(table -> state == null || !state.tables().contains(table))
                    .forEach(table -> source.requireMatch(table, metadata));
            ZoneId given = settings.zone();
            return given != null ? given : state != null ? ZoneId.of(state.zone()) : zoneOf(metadata.timeZone());
        }
    }

    private void requireMatch(String pattern, MetadataReader metadata) {
        if (matching(List.of(pattern), metadata).isEmpty()) {
            String nearest = UserInput.nearest(
                    pattern,
                    metadata.names(any -> true).stream()
                            .map(TableName::toString)
                            .toList());
            throw new FatalException(
                    SourceCodes.NO_MATCH,
                    "The source shows the user " + settings.address().user() + " no table '" + pattern + "'.",
                    (nearest == null ? "" : "Did you mean '" + nearest + "'? ") + "Write "
                            + (settings.address().database().isEmpty() ? "DATABASE" : "SCHEMA")
                            + ".TABLE, and check that the user has SELECT on it.");
        }
    }

    List<TableName> matching(List<String> patterns, MetadataReader metadata) {
        Rules rules = StreamSettings.rulesOf(patterns).withCase(nameCase);
        return metadata.names(rules::mayMatchDatabase).stream()
                .filter(name -> rules.match(name) != null)
                .toList();
    }

    private static ZoneId zoneOf(MetadataReader.ServerZone server) {
        if (server.id() == null) {
            throw new InvalidInputException(
                    "The server calls its time zone '" + server.name()
                            + "', which does not say which region's rules hold.",
                    "Name the zone that its dates are written in, as in option(\"timeZone\", \"Asia/Shanghai\").");
        }
        return TimeZones.parse(server.id());
    }

    /** Gives a stream that starts for the first time its id. It has no tables until their load is stored. */
    void claim() {
        if (StreamState.read(store) == null) {
            new StreamState(UUID.randomUUID().toString(), zone.getId(), List.of()).store(store);
        }
    }

    Rules rules() {
        return StreamSettings.rulesOf(settings.tables()).withCase(nameCase);
    }

    TaskStream stream() {
        return database.stream(settings.task(rules()), store, middleware -> false);
    }
}
