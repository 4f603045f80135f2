package io.duckula.cli;

import io.duckula.common.Installation;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.spec.TaskSpec;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.ops.TaskHistory;
import io.duckula.ops.preflight.ServerTimeZone;
import io.duckula.task.history.Place;
import io.duckula.task.history.PositionHistory;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "position", description = "Shows a task's position and its history, or moves a stopped task.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PositionCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Mixin
    private ZooKeeperOption zooKeeper;

    @Parameters(paramLabel = "ID", description = "The task's id.")
    private String id;

    @Option(
            names = "--set",
            paramLabel = "P",
            description = "now, earliest, FILE:OFFSET, a GTID set, a time or dump:ID.")
    private @Nullable String target;

    @Override
    public void run() {
        PrintWriter out = command.commandLine().getOut();
        try (ZooKeeperSession session = zooKeeper.connect()) {
            SpecStore specs = ZooKeeperOption.specs(session);
            if (target != null) {
                ServerTimeZone.adopt(specs.get(TaskSpec.class, id).instance(), specs);
            }
            TaskHistory task = new TaskHistory(id, session, specs, Installation.fromEnvironment());
            Place place = target == null ? task.position() : task.move(target);
            if (place == null) {
                out.println("position  none; the first start reads from "
                        + task.task().from());
                return;
            }
            out.println("position  " + place.at());
            if (!gtids(place).isEmpty()) {
                out.println("gtids     " + gtids(place));
            }
            out.println("server    " + place.server());
            if (target == null) {
                printHistory(task.positions(), out);
            }
        }
    }

    private static void printHistory(List<PositionHistory.Entry> history, PrintWriter out) {
        out.println();
        out.println("History, newest first:");
        for (int i = history.size() - 1; i >= 0; i--) {
            PositionHistory.Entry entry = history.get(i);
            Instant recorded = Instant.ofEpochMilli(entry.recordedMillis()).truncatedTo(ChronoUnit.SECONDS);
            out.println(
                    Stream.of(recorded.toString(), entry.place().at().toString(), gtids(entry.place()), entry.note())
                            .filter(cell -> !cell.isEmpty())
                            .collect(Collectors.joining("  ")));
        }
    }

    private static String gtids(Place place) {
        return place.byGtid() ? place.position().passed().toString() : "";
    }
}
