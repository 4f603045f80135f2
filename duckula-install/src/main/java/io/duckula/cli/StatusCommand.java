package io.duckula.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.common.job.JobStatus;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.ops.Jobs;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "status", description = "Shows every job: its state, position, lag, warnings and error.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class StatusCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Mixin
    private ZooKeeperOption zooKeeper;

    @Option(names = "--json", description = "Print a JSON array, with one object for each job.")
    private boolean json;

    @Override
    public void run() {
        List<JobStatus> jobs;
        try (ZooKeeperSession session = zooKeeper.connect()) {
            jobs = new Jobs(session, ZooKeeperOption.specs(session)).status();
        }
        PrintWriter out = command.commandLine().getOut();
        if (json) {
            out.println(new ObjectMapper().valueToTree(jobs).toString());
        } else {
            StatusTable.lines(jobs).forEach(out::println);
        }
    }
}
