package io.duckula.ops.preflight;

import static java.util.Objects.requireNonNull;

import io.duckula.common.mysql.MysqlSession;
import io.duckula.common.mysql.MysqlSettings;
import io.duckula.common.mysql.ServerSettings;
import io.duckula.common.mysql.ServerVersion;
import io.duckula.common.mysql.read.ReadPoint;
import io.duckula.common.mysql.read.ReadServer;
import io.duckula.common.mysql.read.SourceReader;
import io.duckula.common.mysql.schema.Catalog;
import io.duckula.common.mysql.schema.CatalogReader;
import io.duckula.common.mysql.schema.TableName;
import io.duckula.common.mysql.schema.TableSchema;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The connections of one round of checks, one to each instance that is asked. They take no versions, so they store nothing.
 * An instance that has failed is not tried again in that round. One thread uses it.
 */
final class Instances implements AutoCloseable {
    private static final List<String> IDENTITY =
            List.of("server_uuid", "server_uid", "server_id", "hostname", "port", "datadir");

    private final Map<String, MysqlSession> sessions = new HashMap<>();
    private final Map<String, DuckulaException> failures = new HashMap<>();
    private final Map<String, SourceReader> readers = new HashMap<>();
    private final Map<String, List<Predicate<String>>> identities = new HashMap<>();

    private record Unversioned(MysqlSession session, ServerVersion version) implements ReadServer {
        @Override
        public boolean awaitVisible() {
            return true;
        }

        @Override
        public ReadPoint point() {
            return new ReadPoint(Change.NO_VERSION, "", "", true);
        }

        @Override
        public void close() {
            session.close();
        }
    }

    MysqlSession session(InstanceSpec instance) {
        DuckulaException earlier = failures.get(instance.id());
        if (earlier != null) {
            throw earlier;
        }
        try {
            return sessions.computeIfAbsent(instance.id(), id -> open(instance));
        } catch (DuckulaException e) {
            failures.put(instance.id(), e);
            throw e;
        }
    }

    /** A task passes over a host that refuses it, so its preflight does too. */
    private static MysqlSession open(InstanceSpec instance) {
        MysqlSettings settings = instance.settings();
        DuckulaException failure = null;
        for (MysqlSettings.Address address : settings.hosts()) {
            try {
                return MysqlSession.open(settings, address);
            } catch (DuckulaException e) {
                failure = failure == null || failure instanceof RetriableException ? e : failure;
            }
        }
        throw requireNonNull(failure);
    }

    static ReadServer.Connector connector(InstanceSpec instance) {
        return () -> {
            MysqlSession session = open(instance);
            try {
                return new Unversioned(
                        session,
                        ServerVersion.parse(session.column("SELECT VERSION()").get(0)));
            } catch (RuntimeException e) {
                session.close();
                throw e;
            }
        };
    }

    SourceReader reader(InstanceSpec instance) {
        return readers.computeIfAbsent(instance.id(), id -> new SourceReader(connector(instance)));
    }

    Catalog catalog(InstanceSpec instance, Predicate<String> databases) {
        return session(instance).call(connection -> CatalogReader.read(connection, databases));
    }

    /** Null if there is no such table now. */
    @Nullable
    TableSchema table(InstanceSpec instance, TableName name) {
        return session(instance)
                .call(connection -> CatalogReader.readTable(connection, name))
                .find(name);
    }

    /**
     * Whether what is written to a server shows in the instance's log: it is one of the instance's hosts, or one of them
     * replicates from it. A host that does not answer is taken to be another server.
     *
     * @param server as {@link Location#server()} gives it
     */
    boolean logsWritesTo(InstanceSpec instance, String server) {
        return identities.computeIfAbsent(instance.id(), id -> identify(instance)).stream()
                .anyMatch(known -> known.test(server));
    }

    private List<Predicate<String>> identify(InstanceSpec instance) {
        List<Predicate<String>> known = new ArrayList<>();
        MysqlSettings settings = instance.settings();
        DuckulaException failure = null;
        for (MysqlSettings.Address address : settings.hosts()) {
            try (MysqlSession session = MysqlSession.open(settings, address)) {
                ServerSettings server = new ServerSettings(session);
                Map<String, String> variables = new HashMap<>();
                session.query("SHOW GLOBAL VARIABLES WHERE Variable_name IN ('" + String.join("', '", IDENTITY) + "')")
                        .forEach(row -> variables.put(row.get("variable_name"), row.get("value")));
                known.add(IDENTITY.stream()
                        .map(name -> variables.getOrDefault(name, ""))
                        .collect(Collectors.joining("|"))::equals);
                known.addAll(primaries(session, server.version()));
            } catch (DuckulaException e) {
                failure = e;
            }
        }
        if (known.isEmpty()) {
            throw requireNonNull(failure);
        }
        return known;
    }

    /** A server that was promoted keeps its former primary's name, so only a channel that is at work counts. */
    private static List<Predicate<String>> primaries(MysqlSession session, ServerVersion version) {
        String statement = version.mariaDb()
                ? "SHOW ALL SLAVES STATUS"
                : version.isMysqlSince(80022) ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS";
        List<Predicate<String>> primaries = new ArrayList<>();
        for (Map<String, String> row : session.query(statement)) {
            Map<String, String> channel = new HashMap<>();
            row.forEach((name, value) ->
                    channel.put(name.replace("master", "source").replace("slave", "replica"), value));
            if (!"No".equals(channel.get("replica_io_running"))) {
                primaries.add(server -> {
                    List<String> parts = List.of(server.split("\\|", IDENTITY.size()));
                    return parts.size() == IDENTITY.size()
                            && parts.get(IDENTITY.indexOf("server_uuid"))
                                    .equals(channel.getOrDefault("source_uuid", ""))
                            && parts.get(IDENTITY.indexOf("server_id")).equals(channel.get("source_server_id"))
                            && (!version.mariaDb()
                                    || parts.get(IDENTITY.indexOf("port")).equals(channel.get("source_port")));
                });
            }
        }
        return primaries;
    }

    @Override
    public void close() {
        sessions.values().forEach(MysqlSession::close);
        readers.values().forEach(SourceReader::close);
    }
}
