package io.duckula.task.connector;

import io.duckula.common.Installation;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.Source;
import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.source.InstanceState;
import io.duckula.common.source.LogFiles;
import io.duckula.common.source.ReadRange;
import io.duckula.common.source.SourceConnector;
import io.duckula.common.source.SourceDatabase;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spool.Scratch;
import io.duckula.plugin.Finding;
import io.duckula.task.position.PositionSpec;
import io.duckula.task.source.Selection;
import io.duckula.task.source.TailSource;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Registers the source {@code mysql}, which also serves MariaDB. */
public final class MysqlConnector implements SourceConnector {
    @Override
    public String type() {
        return "mysql";
    }

    @Override
    public List<String> schemes() {
        return List.of(type(), "mariadb");
    }

    @Override
    public int defaultPort() {
        return InstanceSpec.DEFAULT_PORT;
    }

    @Override
    public String passwordVariable() {
        return "MYSQL_PWD";
    }

    @Override
    public List<Finding> checkConnection(ConnectionSettings server) {
        return server.database().isEmpty()
                ? List.of()
                : List.of(Finding.error(
                                "A MySQL source is a whole server, and a database is named.",
                                "Leave it out, as in mysql://USER@HOST:PORT; databases are chosen by --rule or rules. An instance of PostgreSQL needs `type: postgresql`.")
                        .about("database"));
    }

    @Override
    public void checkPosition(String text, ZoneId zone) {
        PositionSpec.parse(text, zone);
    }

    @Override
    public boolean isAfter(String one, String other, ZoneId zone) {
        PositionSpec first = PositionSpec.parse(one, zone);
        PositionSpec second = PositionSpec.parse(other, zone);
        return (first instanceof PositionSpec.Offset from
                        && second instanceof PositionSpec.Offset until
                        && from.at().compareTo(until.at()) > 0)
                || (first instanceof PositionSpec.Time since
                        && second instanceof PositionSpec.Time till
                        && since.instant().isAfter(till.instant()));
    }

    @Override
    public SourceDatabase open(InstanceSpec instance, InstanceState state, Installation installation) {
        return new MysqlDatabase(instance, state, Scratch.of(installation), true);
    }

    @Override
    public Source<?> tail(ConnectionSettings server, ReadRange range, Installation installation, JobContext context) {
        return new TailSource(server, Selection.parse(range).on(server), Scratch.of(installation), context);
    }

    @Override
    public Optional<LogFiles> logFiles(Installation installation) {
        return Optional.of(new MysqlLogFiles(Scratch.of(installation)));
    }
}
