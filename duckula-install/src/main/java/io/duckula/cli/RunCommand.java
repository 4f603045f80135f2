package io.duckula.cli;

import io.duckula.common.job.StopSignals;
import io.duckula.common.probe.JmxPort;
import io.duckula.common.probe.ProbeAddress;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.engine.Run;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Runs one job in the foreground. While another process holds its lock, stands by.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RunCommand implements Runnable {

    @Mixin
    private ZooKeeperOption zooKeeper;

    @Parameters(index = "0", paramLabel = "KIND", description = "The kind of job: task, consumer, dump or offline.")
    private String kindName;

    @Parameters(index = "1", paramLabel = "ID", description = "The job's id.")
    private String id;

    @Option(names = "--start-id", paramLabel = "KEY", description = "For a dump: the lowest key to read of each table.")
    private @Nullable String startId;

    @Option(
            names = "--max-rows",
            paramLabel = "N",
            description = "For a dump: the most rows of each table; -1 for all.")
    private @Nullable Long maxRows;

    @Override
    public void run() {
        SpecKey key = new SpecKey(Kind.parse(kindName), id);
        ProbeAddress probes = ProbeAddress.from(System.getenv()).orElse(null);
        try (ZooKeeperSession session = zooKeeper.connect()) {
            session.warnIfOpen();
            Run job = ZooKeeperOption.engine(session).run(key);
            job.narrow(startId, maxRows);
            JmxPort.openIfAsked(System.getenv());
            // It is never closed: the scheduler sends SIGTERM as soon as it sees a failure, which is yet to be logged.
            StopSignals.handle(job::stop);
            try (StartingFile starting = StartingFile.watch(session, key)) {
                job.runWithProbes(probes);
                starting.delete();
            }
        }
    }
}
