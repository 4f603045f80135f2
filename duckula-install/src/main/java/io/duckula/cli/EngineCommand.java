package io.duckula.cli;

import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.engine.Engine;
import io.duckula.scheduler.Fleet;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that works on what ZooKeeper stores. It connects at the first use, and disconnects when it ends. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class EngineCommand implements Callable<Integer> {
    /** What the process exits with if {@link #run} returns. */
    int exitCode = ExitCode.OK;

    @Spec
    CommandSpec command;

    @Mixin
    private ZooKeeperOption zooKeeper;

    private @Nullable ZooKeeperSession session;
    private @Nullable Engine engine;

    abstract void run();

    @Override
    public final Integer call() {
        try {
            run();
            return exitCode;
        } finally {
            if (session != null) {
                session.close();
            }
        }
    }

    ZooKeeperSession session() {
        if (session == null) {
            session = zooKeeper.connect();
        }
        return session;
    }

    Engine engine() {
        if (engine == null) {
            engine = ZooKeeperOption.engine(session());
        }
        return engine;
    }

    Fleet fleet() {
        return new Fleet(engine().specs(), engine().installation());
    }

    PrintWriter out() {
        return command.commandLine().getOut();
    }

    PrintWriter err() {
        return command.commandLine().getErr();
    }
}
