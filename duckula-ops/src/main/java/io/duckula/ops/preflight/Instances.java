package io.duckula.ops.preflight;

import static java.util.Objects.requireNonNull;

import io.duckula.common.mysql.MysqlSession;
import io.duckula.common.mysql.MysqlSettings;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The connections of one round of checks, one to each instance that is asked. They take no versions, so they store nothing.
 * An instance that has failed is not tried again in that round, and another job's not in later rounds either, since each attempt
 * at a server behind a firewall takes seconds. One thread uses it.
 */
final class Instances implements AutoCloseable {
    private final Map<String, MysqlSession> sessions = new HashMap<>();
    private final Map<String, DuckulaException> failures = new HashMap<>();
    private final String own;
    private final Map<String, DuckulaException> outOfReach;
    private final Map<String, SourceReader> readers = new HashMap<>();
    private final Map<String, List<ServerIdentity>> identities = new HashMap<>();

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

    /** {@code outOfReach} outlasts the round, and collects the failures of all instances but the job's own. */
    Instances(String own, Map<String, DuckulaException> outOfReach) {
        this.own = own;
        this.outOfReach = outOfReach;
    }

    /** Whether the job waits for this instance during an outage, in place of passing it over. */
    boolean isOwn(InstanceSpec instance) {
        return instance.id().equals(own);
    }

    MysqlSession session(InstanceSpec instance) {
        Map<String, DuckulaException> failed = isOwn(instance) ? failures : outOfReach;
        DuckulaException earlier = failed.get(instance.id());
        if (earlier != null) {
            throw earlier;
        }
        try {
            return sessions.computeIfAbsent(instance.id(), id -> open(instance));
        } catch (DuckulaException e) {
            failed.put(instance.id(), e);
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
                .anyMatch(known -> known.logsWritesTo(server));
    }

    private List<ServerIdentity> identify(InstanceSpec instance) {
        MysqlSession first = session(instance);
        List<ServerIdentity> known = new ArrayList<>(List.of(ServerIdentity.of(first)));
        for (MysqlSettings.Address address : first.settings().hosts()) {
            if (!address.equals(first.address())) {
                try (MysqlSession other = MysqlSession.open(first.settings(), address)) {
                    known.add(ServerIdentity.of(other));
                } catch (DuckulaException e) {
                    LoggerFactory.getLogger(Instances.class).debug("Passing over {}.", address, e);
                }
            }
        }
        return known;
    }

    @Override
    public void close() {
        sessions.values().forEach(MysqlSession::close);
        readers.values().forEach(SourceReader::close);
    }
}
