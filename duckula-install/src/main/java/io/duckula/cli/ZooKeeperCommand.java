package io.duckula.cli;

import io.duckula.common.Installation;
import io.duckula.plugin.InvalidInputException;
import io.duckula.scheduler.launch.local.OwnZooKeeper;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "zookeeper",
        description = "Starts and stops this machine's own ZooKeeper, which serves if none is configured.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ZooKeeperCommand {
    @Spec
    private CommandSpec command;

    @Mixin
    private ZooKeeperOption zooKeeper;

    @Command(name = "start", description = "Starts it unless it runs, and prints its address.")
    void start() {
        command.commandLine().getOut().println(own().start());
    }

    @Command(
            name = "stop",
            description = "Stops it, and keeps its data. Jobs that still run send nothing until it is back.")
    void stop() {
        command.commandLine().getOut().println(own().stop() ? "stopped ZooKeeper" : "ZooKeeper is not running");
    }

    @Command(name = "login", description = "Prints the USER:PASSWORD with which this machine logs in to ZooKeeper.")
    void login() {
        String login = zooKeeper.settings().login();
        if (login == null) {
            throw new InvalidInputException(
                    "This machine has no login for ZooKeeper.",
                    "Run this on a machine that has the secret key, and whose DUCKULA_ZK_AUTH is not none.");
        }
        command.commandLine().getOut().println(login);
    }

    @Command(name = "serve", hidden = true)
    void serve() {
        own().serve();
    }

    private static OwnZooKeeper own() {
        return new OwnZooKeeper(Installation.fromEnvironment());
    }
}
