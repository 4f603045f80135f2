package io.duckula.cli;

import io.duckula.common.Installation;
import io.duckula.common.net.Address;
import io.duckula.common.source.LogFiles;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.InvalidInputException;
import java.nio.file.Path;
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

        LogFiles.Server open() {
            if (source.isGiven() == (instance != null)) {
                throw new InvalidInputException(
                        "Exactly one server must be named.", "Give --source mysql://USER@HOST:PORT, or --instance ID.");
            }
            Installation installation = Installation.fromEnvironment();
            if (instance == null) {
                return source.connector().requireLogFiles(installation).connect(source.settings(ZoneOffset.UTC));
            }
            try (ZooKeeperSession session = zooKeeper.connect()) {
                return ZooKeeperOption.engine(session).binlogs(instance).connect();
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
            try (LogFiles.Server log = server.open()) {
                log.sizes()
                        .forEach((name, bytes) ->
                                command.commandLine().getOut().println(name + "  " + log.begun(name) + "  " + bytes));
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
            try (LogFiles.Server log = server.open()) {
                Address address = log.address();
                Path target = folder != null
                        ? folder
                        : Installation.fromEnvironment()
                                .data()
                                .resolve("binlog")
                                .resolve(address.host() + "-" + address.port());
                log.copy(names, target, command.commandLine().getOut()::println);
            }
        }
    }
}
