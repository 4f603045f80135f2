package io.duckula.scheduler;

import io.duckula.common.Installation;
import io.duckula.common.job.Contender;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SpecStore;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.helm.HelmLauncher;
import io.duckula.scheduler.launch.local.LocalLauncher;
import io.duckula.scheduler.launch.ssh.DockerLauncher;
import io.duckula.scheduler.launch.ssh.SshLauncher;
import org.jspecify.annotations.Nullable;

/** Gives each type of server its launcher. */
public final class Launchers {
    /** The implicit server for the console's own machine, used when no spec has this id. */
    static final ServerSpec CONSOLE_MACHINE = new ServerSpec("local", ServerSpec.Type.LOCAL, null, null, null);

    private Launchers() {}

    /** Opens a launcher, which the caller must close. */
    public static Launcher open(ServerSpec server, Installation installation, SpecStore specs) {
        return switch (server.type()) {
            case LOCAL -> new LocalLauncher(server, installation);

            case SSH -> new SshLauncher(server, installation, specs);
            case DOCKER -> new DockerLauncher(server, installation, specs);
            case HELM -> new HelmLauncher(server, installation, specs);
        };
    }

    /**
     * Identifies this console's host and data folder, which tells its local processes from another console's. Null
     * unless the server is local.
     */
    static @Nullable String machine(ServerSpec server, Installation installation) {
        return server.type() == ServerSpec.Type.LOCAL ? Contender.hostName() + ":" + installation.data() : null;
    }
}
