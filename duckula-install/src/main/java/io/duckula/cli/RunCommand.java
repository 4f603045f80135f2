package io.duckula.cli;

import io.duckula.common.job.StopSignals;
import io.duckula.common.probe.JmxPort;
import io.duckula.common.probe.ProbeAddress;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.Run;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Runs one job in the foreground. While another process holds its lock, stands by.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RunCommand extends EngineCommand {

    private static final int TERMINATED = 143;

    @Mixin
    private JobArguments job;

    @Option(names = "--start-id", paramLabel = "KEY", description = "For a dump: the lowest key to read of each table.")
    private @Nullable String startId;

    @Option(
            names = "--max-rows",
            paramLabel = "N",
            description = "For a dump: the most rows of each table; -1 for all.")
    private @Nullable Long maxRows;

    @Override
    void run() {
        SpecKey key = job.key();
        ProbeAddress probes = ProbeAddress.from(System.getenv()).orElse(null);
        session().warnIfOpen();
        Run run = engine().run(key);
        run.narrow(startId, maxRows);
        JmxPort.openIfAsked(System.getenv());
        engine().followKeyRotations();
        // It is never closed: the scheduler sends SIGTERM as soon as it sees a failure, which is yet to be logged.
        AtomicBoolean signalled = new AtomicBoolean();
        StopSignals.handle(() -> {
            signalled.set(true);
            run.stop();
        });
        try (StartingFile starting = StartingFile.watch(session(), key)) {
            run.runWithProbes(probes);
            starting.delete();
        }
        // Kubernetes takes an exit with 0 for the end of the work, and would never start the rest.
        if (signalled.get() && run.isUnfinished()) {
            exitCode = TERMINATED;
        }
    }
}
