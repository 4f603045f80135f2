package io.duckula.cli;

import io.duckula.common.source.catalog.TrackedTable;
import io.duckula.engine.TaskHistory;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "schema", description = "Shows the definitions that a task tracks for its tables, or refreshes them.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SchemaCommand extends EngineCommand {
    @Parameters(paramLabel = "ID", description = "The task's id.")
    private String id;

    @Option(
            names = "--refresh",
            description = "Reads them from the server again for a stopped task, and keeps its position.")
    private boolean refresh;

    @Override
    void run() {
        PrintWriter out = out();
        TaskHistory task = engine().history(id);
        if (refresh) {
            out.println("Schema refreshed; the position stays at "
                    + task.refreshSchema().text() + ".");
        } else if (task.position() == null) {
            out.println("The task has never run, so it tracks no schema.");
        } else {
            task.tables().forEach(table -> print(table, out));
        }
    }

    private static void print(TrackedTable table, PrintWriter out) {
        if (table.unknownBecause() != null) {
            out.println(table.name() + " is not known, because " + table.unknownBecause());
            return;
        }
        out.println(
                table.name() + (table.key().isEmpty() ? ", no key" : ", key (" + String.join(", ", table.key()) + ")"));
        for (TrackedTable.TrackedColumn column : table.columns()) {
            out.println("  " + column.name() + " " + column.type()
                    + (column.charset().isEmpty() ? "" : " " + column.charset())
                    + (column.nullable() ? "" : " not null"));
        }
    }
}
