package io.duckula.cli;

import io.duckula.common.Installation;
import io.duckula.common.mysql.MysqlSession;
import io.duckula.common.mysql.MysqlSettings;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.InvalidInputException;
import io.duckula.task.binlog.BinlogDownload;
import io.duckula.task.binlog.Scratch;
import io.duckula.task.binlog.ServerBinlog;
import io.duckula.task.position.LogOffset;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "binlog",
        description = "Lists and downloads a server's binlog files.",
        subcommands = {BinlogCommand.ListFiles.class, BinlogCommand.Download.class})
final class BinlogCommand {
    /** Names the server, directly or as a stored instance. */
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Server {
        @Mixin
        private SourceOptions source;

        @Mixin
        private ZooKeeperOption zooKeeper;

        @Option(names = "--instance", paramLabel = "ID", description = "A stored instance, in place of --source.")
        private @Nullable String instance;

        ServerBinlog open() {
            if (source.isGiven() == (instance != null)) {
                throw new InvalidInputException(
                        "Exactly one server must be named.", "Give --source mysql://USER@HOST:PORT, or --instance ID.");
            }
            ServerBinlog server =
                    new ServerBinlog(MysqlSession.open(settings()), Scratch.of(Installation.fromEnvironment()));
            server.settings().requireBinlog();
            return server;
        }

        private MysqlSettings settings() {
            if (instance == null) {
                return source.settings(ZoneOffset.UTC);
            }
            try (ZooKeeperSession session = zooKeeper.connect()) {
                return ZooKeeperOption.specs(session)
                        .get(InstanceSpec.class, instance)
                        .settings();
            }
        }
    }

    @Command(name = "list", description = "Prints each file's name, when it was begun, and its size in bytes.")
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class ListFiles implements Runnable {
        @Spec
        private CommandSpec command;

        @Mixin
        private Server server;

        @Override
        public void run() {
            try (ServerBinlog log = server.open()) {
                for (LogOffset end : log.fileEnds()) {
                    Instant begun =
                            Instant.ofEpochSecond(log.startOf(end.file()).fileStamp());
                    command.commandLine().getOut().println(end.file() + "  " + begun + "  " + end.offset());
                }
            }
        }
    }

    @Command(name = "download", description = "Copies files over the replication protocol, and prints their paths.")
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Download implements Runnable {
        @Spec
        private CommandSpec command;

        @Mixin
        private Server server;

        @Parameters(paramLabel = "FILE", description = "The files to copy. Default: all.")
        private List<String> names = new ArrayList<>();

        @Option(
                names = "--to",
                paramLabel = "FOLDER",
                description = "Where to put them. Default: binlog/HOST-PORT under DUCKULA_DATA.")
        private @Nullable Path folder;

        @Override
        public void run() {
            try (ServerBinlog log = server.open()) {
                MysqlSettings.Address address = log.session().address();
                Path target = folder != null
                        ? folder
                        : Installation.fromEnvironment()
                                .data()
                                .resolve("binlog")
                                .resolve(address.host() + "-" + address.port());
                BinlogDownload.copy(log, names, target, command.commandLine().getOut()::println);
            }
        }
    }
}
