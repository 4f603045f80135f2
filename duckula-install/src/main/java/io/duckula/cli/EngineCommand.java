package io.duckula.cli;

import io.duckula.common.JobCodes;
import io.duckula.common.job.StopSignals;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.engine.Engine;
import io.duckula.engine.assembly.Requester;
import io.duckula.plugin.FatalException;
import io.duckula.scheduler.Fleet;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Ansi;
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
                session.closeBeforeExit();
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

    /** Runs an operation that waits for requests, with a progress bar on a terminal. A signal ends the wait. */
    <T> T follow(SpecKey job, Function<Requester, T> operation) {
        try (ProgressBar bar = new ProgressBar(err(), Ansi.AUTO.enabled())) {
            Requester requester = engine().requester(bar::show);
            try (StopSignals unused = StopSignals.handle(requester::stop)) {
                return operation.apply(requester);
            }
        } catch (CancellationException stopped) {
            throw new FatalException(
                    JobCodes.INTERRUPTED,
                    "The wait for " + job
                            + " was interrupted. The request stays, and the job goes on with it whenever it runs.",
                    "`duckula status` shows it, and `duckula requests KIND ID --cancel REQUEST` ends it.");
        }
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
