package io.duckula.cli;

import io.duckula.common.Installation;
import io.duckula.common.mysql.schema.ColumnSchema;
import io.duckula.common.mysql.schema.TableName;
import io.duckula.common.mysql.schema.TableState;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.ops.TaskHistory;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "schema", description = "Shows the definitions that a task tracks for its tables, or refreshes them.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SchemaCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Mixin
    private ZooKeeperOption zooKeeper;

    @Parameters(paramLabel = "ID", description = "The task's id.")
    private String id;

    @Option(
            names = "--refresh",
            description = "Reads them from the server again for a stopped task, and keeps its position.")
    private boolean refresh;

    @Override
    public void run() {
        PrintWriter out = command.commandLine().getOut();
        try (ZooKeeperSession session = zooKeeper.connect()) {
            TaskHistory task =
                    new TaskHistory(id, session, ZooKeeperOption.specs(session), Installation.fromEnvironment());
            if (refresh) {
                out.println("Schema refreshed; the position stays at "
                        + task.refreshSchema().at() + ".");
            } else if (task.position() == null) {
                out.println("The task has never run, so it tracks no schema.");
            } else {
                task.tables().forEach((name, state) -> print(name, state, out));
            }
        }
    }

    private static void print(TableName name, TableState state, PrintWriter out) {
        if (state instanceof TableState.Unknown unknown) {
            out.println(name + " is not known, because " + unknown.reason());
        } else if (state instanceof TableState.Known known) {
            List<ColumnSchema> columns = known.schema().columns();
            String key = known.schema().key().stream()
                    .map(index -> columns.get(index).name())
                    .collect(Collectors.joining(", "));
            out.println(name + (key.isEmpty() ? ", no key" : ", key (" + key + ")"));
            for (ColumnSchema column : columns) {
                out.println("  " + column.name() + " " + column.declaredType()
                        + (column.charset().isEmpty() ? "" : " " + column.charset())
                        + (column.nullable() ? "" : " not null"));
            }
        }
    }
}
