package io.duckula.ops.schedule;

import io.duckula.common.Installation;
import io.duckula.common.job.Contender;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SpecStore;
import io.duckula.ops.launch.Launcher;
import io.duckula.ops.launch.local.LocalLauncher;
import io.duckula.plugin.FatalException;
import org.jspecify.annotations.Nullable;

/** Gives each type of server its launcher. */
public final class Launchers {
    /** Stands in for the console's machine where no spec names it. */
    static final ServerSpec CONSOLE_MACHINE = new ServerSpec("local", ServerSpec.Type.LOCAL, null, null, null);

    private Launchers() {}

    /** A launcher, which the caller closes. */
    public static Launcher open(ServerSpec server, Installation installation, SpecStore specs) {
        return switch (server.type()) {
            case LOCAL -> new LocalLauncher(server, installation);

            case SSH -> throw unsupported(server);

            case DOCKER -> throw unsupported(server);

            case HELM -> throw unsupported(server);
        };
    }

    private static FatalException unsupported(ServerSpec server) {
        return new FatalException(
                "This duckula has no launcher for " + server.key() + ".", "Use another type of server.");
    }

    /** Null unless the server is local; then what tells this console's processes from another console's. */
    static @Nullable String machine(ServerSpec server, Installation installation) {
        return server.type() == ServerSpec.Type.LOCAL ? Contender.hostName() + ":" + installation.data() : null;
    }
}
