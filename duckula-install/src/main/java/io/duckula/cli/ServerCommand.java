package io.duckula.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.scheduler.Fleet;
import io.duckula.scheduler.ServerStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "server", description = "Prepares, drains and lists the servers on which jobs run.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ServerCommand {
    @Spec
    private CommandSpec command;

    @Mixin
    private ZooKeeperOption zooKeeper;

    @Command(name = "init", description = "Makes a server able to run jobs, or upgrades it.")
    void initialise(
            @Mixin ZooKeeperOption own, @Parameters(paramLabel = "ID", description = "The server's id.") String id) {
        print(own, fleet -> fleet.initialise(id));
    }

    @Command(name = "drain", description = "Moves a server's jobs to other servers, and gives it no new ones.")
    void drain(@Mixin ZooKeeperOption own, @Parameters(paramLabel = "ID", description = "The server's id.") String id) {
        print(own, fleet -> {
            fleet.drain(id, true);
            return List.of("draining server/" + id + "; `duckula server list` shows what is still there");
        });
    }

    @Command(name = "undrain", description = "Lets a server take jobs again.")
    void undrain(
            @Mixin ZooKeeperOption own, @Parameters(paramLabel = "ID", description = "The server's id.") String id) {
        print(own, fleet -> {
            fleet.drain(id, false);
            return List.of("undrained server/" + id);
        });
    }

    @Command(name = "list", description = "Shows each server's health and jobs, as the scheduler last saw them.")
    void list(@Mixin ZooKeeperOption own, @Option(names = "--json", description = "Print a JSON array.") boolean json) {
        print(
                own,
                fleet -> json
                        ? List.of(
                                new ObjectMapper().valueToTree(fleet.servers()).toString())
                        : table(fleet.servers()));
    }

    private void print(ZooKeeperOption own, Function<Fleet, List<String>> operation) {
        try (ZooKeeperSession session = own.orElse(zooKeeper).connect()) {
            operation
                    .apply(ZooKeeperOption.fleet(session))
                    .forEach(command.commandLine().getOut()::println);
        }
    }

    static List<String> table(List<ServerStatus> servers) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("ID", "TYPE", "HEALTH", "VERSION", "FREE", "JOBS")));
        for (ServerStatus server : servers) {
            rows.add(List.of(
                    server.id(),
                    server.type(),
                    server.health().label() + (server.drained() ? ", drained" : ""),
                    Objects.toString(server.version(), "-"),
                    server.freeMemoryMib() == null ? "-" : server.freeMemoryMib() + "Mi",
                    server.jobs().isEmpty()
                            ? "-"
                            : server.jobs().stream().map(SpecKey::toString).collect(Collectors.joining(" "))));
        }
        List<String> lines = StatusTable.align(rows);
        for (ServerStatus server : servers) {
            String error = server.error();
            if (error != null) {
                lines.addAll(List.of("", "server/" + server.id(), "  error: " + StatusTable.oneLine(error)));
            }
        }
        return lines;
    }
}
