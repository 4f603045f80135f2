package io.duckula.cli;

import io.duckula.common.Installation;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.engine.Engine;
import io.duckula.scheduler.Fleet;
import io.duckula.scheduler.launch.local.OwnZooKeeper;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The mixin for {@code --zk}, which may stand before or after the name of the command. */
final class ZooKeeperOption {
    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(
            names = "--zk",
            paramLabel = "HOST:PORT",
            description = "ZooKeeper; by default from the variable zk, else from conf/zk.properties.")
    private @Nullable String address;

    /** The settings from this option, the environment and the installation's files, else of its own ZooKeeper. */
    ZooKeeperSettings settings() {
        Installation installation = Installation.fromEnvironment();
        return ZooKeeperSettings.resolve(
                isConfigured() ? given() : new OwnZooKeeper(installation).address(),
                System.getenv(),
                installation.conf());
    }

    boolean isConfigured() {
        return given() != null
                || ZooKeeperSettings.isConfigured(
                        System.getenv(), Installation.fromEnvironment().conf());
    }

    /** For a subcommand whose parent takes the option too. */
    ZooKeeperOption orElse(ZooKeeperOption parent) {
        return address != null ? this : parent;
    }

    private @Nullable String given() {
        Main main = (Main) Objects.requireNonNull(command).root().userObject();
        return address != null ? address : main.zooKeeper.address;
    }

    /** A session, which the caller closes. */
    ZooKeeperSession connect() {
        return ZooKeeperSession.open(settings());
    }

    /** This machine's engine in a session. */
    static Engine engine(ZooKeeperSession session) {
        return Engine.open(session, Installation.fromEnvironment(), System.getenv());
    }

    static Fleet fleet(ZooKeeperSession session) {
        return new Fleet(engine(session).specs(), Installation.fromEnvironment());
    }
}
